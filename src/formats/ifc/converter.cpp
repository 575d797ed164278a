#include "formats/ifc/converter.h"

#include <random>

#include <fmt/core.h>

#include "core/disk_cache.h"
#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"
#include "core/platform.h"
#include "core/platform_child.h"
#include "core/platform_process.h"
#include "core/printable.h"

namespace raywalk::ifc {
namespace {

constexpr const char* kConverter = "IfcConvert";
constexpr std::size_t kCachedBuildings = 32;

// Four times assimp's, since it has large libraries and cuts exact solids.
ChildLimits converterLimits(std::size_t bytes) {
    return {4 * limits::kImportBytes + limits::kImportBytesPerByte * bytes,
            unsigned(4 * (limits::kImportSeconds + (limits::kImportSecondsPerMebibyte * bytes >> 20)))};
}

// Readable by the user alone, and deleted with this object.
struct ConverterFolder {
    ConverterFolder() {
        std::error_code failure;
        std::random_device random;
        path = std::filesystem::temp_directory_path(failure) / fmt::format("raywalk-ifc-{:x}{:x}", random(), random());
        if (failure || !create_directory(path, failure))
            throw DeviceError(fmt::format("{} cannot be made: {}", path.string(), failure.message()));
        permissions(path, std::filesystem::perms::owner_all, failure);
    }
    ~ConverterFolder() {
        std::error_code ignored;
        remove_all(path, ignored);
    }
    ConverterFolder(const ConverterFolder&) = delete;
    ConverterFolder& operator=(const ConverterFolder&) = delete;

    std::filesystem::path path;
};

// Its lines are such as "[Error] [2024-01-01 12:00:00] What happened".
std::string firstConverterError(std::string_view log) {
    const std::size_t start = log.find("[Error]");
    if (start == log.npos) return {};
    std::string_view line = log.substr(start, log.find('\n', start) - start);
    while (line.starts_with('[') && line.find("] ") != line.npos) line.remove_prefix(line.find("] ") + 2);
    return printable(line.substr(0, 200));
}

constexpr const char* kInputName = "model.ifc";
constexpr const char* kOutputName = "model.glb";

// Gives + or -, and the converter's first error.
const ChildTask kConvert("ifc-convert", [](std::string_view folder, int) {
    const std::filesystem::path within(folder);
    const auto [exitStatus, log] = PipedProgram({kConverter, "--yes", "--no-progress", "--use-element-guids",
                                                 (within / kInputName).string(), (within / kOutputName).string()})
                                       .finish();
    return (exitStatus == 0 ? '+' : '-') + firstConverterError(log);
});

const ChildTask kFindConverter("ifc-version", [](std::string_view, int) -> std::string {
    return PipedProgram({kConverter, "--version"}).finish().exitStatus == 0 ? "+" : "";
});

// A line with its fault, and then the GLB.
std::string runConverter(std::string_view content) {
    const ConverterFolder folder;
    const std::filesystem::path output = folder.path / kOutputName;
    writeFile(folder.path / kInputName, content);
    const ChildLimits budget = converterLimits(content.size());
    const ChildOutcome outcome = kConvert.run(folder.path.string(), budget);
    const std::string fault = outcome.result.empty() ? "" : outcome.result.substr(1);
    if (outcome.result.starts_with('+') && exists(output)) return fault + '\n' + readRawFile(output);
    if (!fault.empty()) throw InputError(fmt::format("cannot be read: {} says: {}", kConverter, fault));
    throw InputError(
        fmt::format("cannot be read: {} found no geometry, broke down, or reached its limit of {} MiB or {} s",
                    kConverter, budget.bytes >> 20, budget.cpuSeconds));
}

}  // namespace

bool hasConverter() {
    return kFindConverter.run("", converterLimits(0)).result == "+";
}

Converted convert(std::string_view content) {
    const DiskCache cache(cacheFolder().empty() ? "" : cacheFolder() / "ifc", kCachedBuildings);
    const std::uint64_t key = hashBytes(content);
    std::string result = cache.read(key).value_or("");
    if (result.empty()) cache.write(key, result = runConverter(content));
    const std::size_t end = result.find('\n');
    return {result.substr(end + 1), result.substr(0, end)};
}

}  // namespace raywalk::ifc
