#include "formats/load.h"

#include <algorithm>
#include <utility>

#include "core/files.h"
#include "core/input_file.h"
#include "core/limits.h"
#include "core/text.h"
#include "formats/assets/signatures.h"
#include "formats/assimp/assimp.h"
#include "formats/course/course.h"
#include "formats/dbw/dbw.h"
#include "formats/format_table.h"
#include "formats/geometry/survey.h"
#include "formats/gltf/gltf.h"
#include "formats/ifc/ifc.h"
#include "formats/native/far_scene.h"
#include "formats/native/native.h"
#include "formats/nff/nff.h"
#include "formats/obj/obj.h"
#include "formats/off/off.h"
#include "formats/ply/ply.h"
#include "formats/simple_json/simple_json.h"
#include "formats/stl/stl.h"
#include "formats/three_mf/three_mf.h"
#include "formats/zip/zipped_model.h"
#include "scene/validate.h"

namespace raywalk {
namespace {

// Formats with a sure signature come first.
constexpr std::array kFormats{
    SceneFormat{"native", {".json"}, looksLikeNative, loadNative},
    SceneFormat{"gltf", {".gltf", ".glb"}, looksLikeGltf, loadGltf, true, true},
    SceneFormat{"ply", {".ply"}, looksLikePly, loadPly, true},
    SceneFormat{"stl", {".stl"}, looksLikeStl, loadStl, true},
    SceneFormat{"fbx", {".fbx"}, looksLikeFbx, loadAs<assimp::Format::Fbx>, true},
    SceneFormat{"collada", {".dae", ".zae"}, looksLikeCollada, loadAs<assimp::Format::Collada>, true},
    SceneFormat{"3mf", {".3mf"}, looksLike3mf, load3mf, true},
    SceneFormat{"3ds", {".3ds"}, looksLike3ds, loadAs<assimp::Format::ThreeDs>, true},
    SceneFormat{"ifc", {".ifc", ".ifczip"}, looksLikeIfc, loadIfc, true},
    SceneFormat{"off", {".off"}, looksLikeOff, loadOff, true},
    SceneFormat{"zip", {".zip"}, looksLikeZip, loadZippedModel, true, true},
    SceneFormat{"simple-json", {".json"}, looksLikeSimpleJson, loadSimpleJson},
    SceneFormat{"course", {".txt"}, looksLikeCourse, loadCourse},
    SceneFormat{"nff", {".nff"}, looksLikeNff, loadNff},
    SceneFormat{"obj", {".obj"}, looksLikeObj, loadObj, true},
    SceneFormat{"dbw", {".dat"}, looksLikeDbw, loadDbw},
};

}  // namespace

const SceneFormat& formatOf(const std::filesystem::path& file, std::string_view content) {
    refuseLfsPointer(file, content);
    const std::string extension = lowerCase(file.extension().string());
    const auto claims = [&](const SceneFormat& format) {
        return !extension.empty() && std::ranges::count(format.extensions, extension) > 0;
    };
    const auto claimants = std::ranges::count_if(kFormats, claims);
    if (claimants != 1) {
        for (const SceneFormat& format : kFormats) {
            if ((claimants == 0 || claims(format)) && format.recognises(content)) return format;
        }
    }
    // Its loader can say best what is wrong with the content.
    if (claimants > 0) return *std::ranges::find_if(kFormats, claims);
    std::string known;
    for (const std::string_view name : sceneExtensions()) known.append(" ").append(name);
    throw InputError({file}, "is in no known scene format; expected one of" + known);
}

bool isModelFormat(std::string_view name) {
    return std::ranges::any_of(kFormats,
                               [&](const SceneFormat& format) { return format.name == name && format.isModel; });
}

bool hasModelExtension(const std::filesystem::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    return !extension.empty() && std::ranges::any_of(kFormats, [&](const SceneFormat& format) {
        return format.isModel && std::ranges::count(format.extensions, extension) > 0;
    });
}

LoadedScene loadScene(const std::filesystem::path& file, const LoadOptions& options) {
    if (options.onFile) options.onFile(file);
    return parseScene(file, readFile(file), options);
}

namespace {

LoadedScene parseWithinImageLimit(const std::filesystem::path& file, std::string_view content,
                                  const LoadOptions& options) {
    // A scene names its images one by one, in many files. If they are large, a first pass only counts them, so that
    // a scene past the limit is refused before gigabytes are decoded. A model counts all of its own at once.
    constexpr std::size_t kMaxFirstPassPixels = std::size_t(1) << 26;
    LoadedScene firstPass;
    {
        LoadContext context(options);
        context.textures.allowPlaceholders(formatOf(file, content).isModel ? limits::kTexturePixels
                                                                           : kMaxFirstPassPixels);
        firstPass = context.parse(file, content, options.modelScene);
        if (!context.textures.needsSecondPass(firstPass.scene)) return firstPass;
    }
    if (!options.assets) firstPass = {};  // Otherwise the second pass takes over what the first has read.
    return LoadContext(options).parse(file, content, options.modelScene);
}

// The loaders of the formats that state a unit convert to this one.
std::optional<LengthUnit> unitOfFormat(std::string_view format) {
    if (format == "3mf") return LengthUnit::Millimetre;
    const bool inMetres = format == "gltf" || format == "fbx" || format == "collada" || format == "ifc";
    return inMetres ? std::optional(LengthUnit::Metre) : std::nullopt;
}

// Whether a file that only happens to lie in a folder is worth opening. Text and JSON files mostly are not.
bool isSceneFile(const std::filesystem::path& file) {
    if (hasModelExtension(file)) return true;
    const std::string extension = lowerCase(file.extension().string());
    if (std::ranges::count(sceneExtensions(), extension) == 0) return false;
    constexpr std::size_t kSniffedBytes = 1 << 20;
    const std::string start = startOfFile(file, kSniffedBytes);
    return std::ranges::any_of(kFormats, [&](const SceneFormat& format) {
        return std::ranges::count(format.extensions, extension) > 0 && format.recognises(start);
    });
}

// Reads a native scene again with its coordinates near the origin, if they are too far off for floats.
void bringToOrigin(LoadedScene& loaded, const std::filesystem::path& file, std::string_view content,
                   const LoadOptions& options) {
    const glm::dvec3 origin = native::farSceneOrigin(loaded.scene);
    if (origin == glm::dvec3(0)) return;
    loaded = parseWithinImageLimit(file, native::movedSceneText(file, content, origin, native::SceneMove::ToOrigin),
                                   options);
    loaded.origin = origin;
    loaded.notes.push_back(located({file}, subtractionNote(origin)));
    if (loaded.source) {
        const auto source = std::make_shared<SceneSource>(*loaded.source);
        source->movedText = std::exchange(source->text, content);
        loaded.source = source;
    }
    if (native::hasCoarseObjects(loaded.scene)) {
        loaded.warnings.push_back(located({file},
                                          "is so far from the origin that its coordinates are rounded; give its "
                                          "objects smaller ones, and place them with \"translate\""));
    }
}

}  // namespace

LoadedScene parseScene(const std::filesystem::path& file, std::string_view content, const LoadOptions& options) {
    if (options.assets) options.assets->prune();
    LoadedScene loaded = parseWithinImageLimit(file, content, options);
    if (!options.surveyOrigin && !isModelFormat(loaded.format) && isInSurveyCoordinates(loaded)) {
        LoadOptions unmoved = options;
        unmoved.surveyOrigin = glm::dvec3(0);
        loaded = parseWithinImageLimit(file, content, unmoved);
    }
    if (loaded.format == "native") bringToOrigin(loaded, file, content, options);
    if (const auto unit = unitOfFormat(loaded.format)) loaded.scene.unit = unit;
    loaded.assets = options.assets;
    try {
        validate(loaded.scene);
    } catch (const InputError& error) {
        throw InputError({file}, error.what());
    }
    return loaded;
}

std::vector<std::filesystem::path> scenesInFolder(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    try {
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            std::error_code unknown;
            const bool hidden = entry.path().filename().string().starts_with('.');
            if (!hidden && entry.is_regular_file(unknown) && isSceneFile(entry.path())) files.push_back(entry.path());
        }
    } catch (const std::filesystem::filesystem_error& error) {
        throw InputError({folder}, "cannot be listed: " + error.code().message());
    }
    std::ranges::sort(files, {},
                      [](const std::filesystem::path& file) { return sortingKey(file.filename().string()); });
    return files;
}

std::vector<std::string_view> sceneExtensions() {
    std::vector<std::string_view> extensions;
    for (const SceneFormat& format : kFormats) {
        for (const std::string_view extension : format.extensions) {
            if (!extension.empty() && std::ranges::count(extensions, extension) == 0) extensions.push_back(extension);
        }
    }
    return extensions;
}

}  // namespace raywalk
