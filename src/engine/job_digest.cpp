#include "engine/job_digest.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.h"
#include "core/hash.h"
#include "engine/film_file.h"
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

// The digest holds a model's bytes anyway. Without what they imply, the checkpoints of older releases still match.
Scene withoutImpliedLens(const OpenedScene& opened) {
    Scene scene = opened.scene;
    const SceneOverrides& overrides = opened.overrides;
    if (opened.cameras.empty() || !overrides.assignments.empty() || !overrides.camera.empty()) return scene;
    const auto forget = [](Camera& camera) { camera.nearClip = camera.aspect = 0; };
    for (Bookmark& bookmark : scene.bookmarks) forget(bookmark.camera);
    forget(scene.camera);
    const Size size = scene.settings.size;
    return cameraWindow(scene.camera, size) == cameraWindow(opened.scene.camera, size) ? scene : opened.scene;
}

std::string jobFacts(const Scene& scene, std::span<const std::filesystem::path> files,
                     const std::filesystem::path& sceneFile, const Goal& goal, bool layers, int filmFormat) {
    const Rect region = goal.coverage.region.value_or(Rect{});
    std::string facts = fmt::format("{}{} {} {} {} {} {} {} {}\n", filmFormat == 1 ? kFormatOneProgram : "",
                                    goal.seconds.has_value(), goal.noise.value_or(0), goal.sampleLimit.has_value(),
                                    layers, region.x, region.y, region.width, region.height);
    facts += nativeText(scene, (std::filesystem::current_path() / sceneFile).parent_path());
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

std::string jobDigest(const OpenedScene& opened, const Goal& goal, const PictureOutput& output, int filmFormat) {
    return filmDigest(jobFacts(withoutImpliedLens(opened), opened.files, opened.file, goal, output.layers, filmFormat),
                      filmFormat);
}

std::string animationDigest(const OpenedScene& opened, const Goal& goal, const PictureOutput& output) {
    Scene scene = opened.scene;
    scene.camera = {};
    scene.cameraPath = {};
    scene.bookmarks.clear();
    scene.navigation = {};
    const auto files = std::span(opened.files).subspan(opened.format == "native" && !opened.files.empty() ? 1 : 0);
    std::string finish = std::to_string(int(output.denoiser));
    for (const Aov aov : output.aovs) finish += rowOf(kAovs, aov).key;
    return digestOf(jobFacts(scene, files, opened.file, goal, output.layers, kFilmFormat) + finish);
}

std::string frameDigest(std::string_view animation, const Camera& camera) {
    return digestOf(nativeText(Scene{.camera = camera}, ".").append(animation));
}

}  // namespace raywalk
