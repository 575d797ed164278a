#include "core/temporary_files.h"

#include <chrono>
#include <mutex>
#include <random>
#include <set>
#include <string>

#include <fmt/core.h>

#include "core/hash.h"

namespace raywalk {
namespace {

constexpr std::string_view kTemporaryPrefix = ".raywalk-";
constexpr std::size_t kMachineDigits = 8;
constexpr std::chrono::hours kForeignTemporaryAge(24);

std::string temporaryPrefixOf(std::string_view machine) {
    return fmt::format("{}{}-", kTemporaryPrefix, digestOf(machine).substr(0, kMachineDigits));
}

bool isTemporaryName(std::string_view name) {
    return name.starts_with(kTemporaryPrefix) && name.find_first_not_of("0123456789abcdef", kTemporaryPrefix.size()) ==
                                                     kTemporaryPrefix.size() + kMachineDigits;
}

}  // namespace

std::filesystem::path newTemporaryName(std::string_view machine, const std::filesystem::path& extension) {
    return fmt::format("{}{:08x}.tmp{}", temporaryPrefixOf(machine), std::random_device{}(), extension.string());
}

// Once for each folder, or writing frames would take quadratic time.
void sweepTemporaryFiles(std::string_view machine, const std::filesystem::path& folder,
                         void (*removeUnlessHeld)(const std::filesystem::path&)) {
    static std::mutex mutex;
    static std::set<std::filesystem::path> swept;
    const std::lock_guard lock(mutex);
    if (!swept.insert(folder).second) return;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder / ".", failure), end; entry != end;
         entry.increment(failure)) {
        const std::string name = entry->path().filename().string();
        if (!isTemporaryName(name)) continue;
        std::error_code gone;
        const auto written = last_write_time(entry->path(), gone);
        const bool isOld = !gone && std::filesystem::file_time_type::clock::now() - written > kForeignTemporaryAge;
        if (isOld || name.starts_with(temporaryPrefixOf(machine))) removeUnlessHeld(entry->path());
    }
}

}  // namespace raywalk
