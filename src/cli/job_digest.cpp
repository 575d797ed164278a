#include "cli/job_digest.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/film_file.h"
#include "core/files.h"
#include "core/hash.h"
#include "formats/native/write.h"

namespace raywalk {
namespace {

// Digests of format 1 begin with the version of the only release that wrote it.
constexpr std::string_view kFormatOneProgram = "0.1.0 ";

std::string fnv1aDigest(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

std::string jobFacts(const Scene& scene, std::span<const std::filesystem::path> files,
                     const std::filesystem::path& sceneFile, const Options& options, int filmFormat) {
    const BatchFlags& batch = options.batch;
    const Rect region = batch.coverage.region.value_or(Rect{});
    std::string facts =
        fmt::format("{}{} {} {} {} {} {} {} {}\n", filmFormat == 1 ? kFormatOneProgram : "", batch.seconds.has_value(),
                    batch.noise.value_or(0), options.scene.samples.has_value(), options.layers, region.x, region.y,
                    region.width, region.height);
    facts += nativeText(scene, std::filesystem::absolute(sceneFile).parent_path());
    std::vector<std::string> contents;
    for (const std::filesystem::path& file : files) {
        if (std::filesystem::is_regular_file(file)) contents.push_back(filmDigest(readRawFile(file), filmFormat));
    }
    std::ranges::sort(contents);
    for (const std::string& content : contents) facts += content;
    return facts;
}

}  // namespace

std::string filmDigest(std::string_view bytes, int filmFormat) {
    return filmFormat == 1 ? fnv1aDigest(bytes) : digestOf(bytes);
}

std::string jobDigest(const LoadedScene& loaded, const std::filesystem::path& sceneFile, const Options& options,
                      int filmFormat) {
    return filmDigest(jobFacts(loaded.scene, loaded.files, sceneFile, options, filmFormat), filmFormat);
}

std::string animationDigest(const LoadedScene& loaded, const std::filesystem::path& sceneFile, const Options& options) {
    Scene scene = loaded.scene;
    scene.camera = {};
    scene.cameraPath = {};
    scene.bookmarks.clear();
    scene.navigation = {};
    const auto files = std::span(loaded.files).subspan(loaded.format == "native" ? 1 : 0);
    return digestOf(jobFacts(scene, files, sceneFile, options, kFilmFormat) + std::to_string(int(options.denoiser)));
}

std::string frameDigest(std::string_view animation, const Camera& camera) {
    return digestOf(nativeText(Scene{.camera = camera}, ".").append(animation));
}

}  // namespace raywalk
