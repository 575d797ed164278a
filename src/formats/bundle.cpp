#include "formats/bundle.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "formats/load.h"
#include "formats/native/write.h"
#include "formats/paths.h"

namespace raywalk {
namespace {

using std::filesystem::path;

// Those that the native text names.
std::set<path> namedFiles(const Scene& scene) {
    std::set<path> files;
    for (const Node& node : scene.nodes) {
        if (const auto* use = std::get_if<ModelUse>(&node.shape)) files.insert(use->model->file);
    }
    for (const Material& material : scene.materials) {
        for (const TextureMap& map : material.maps) files.insert(map.image->file);
    }
    if (scene.sky.image) files.insert(scene.sky.image->file);
    files.erase(path());
    return files;
}

// As a model's own references reach it, so links are not followed.
path placeOf(const path& file) {
    return absolute(file).lexically_normal();
}

bool liesIn(const path& folder, const path& file) {
    return std::ranges::mismatch(folder, file).in1 == folder.end();
}

// With what their models name. Scene files are left out, since the native text holds all that they say.
std::map<path, path> sourcesOf(const LoadedScene& loaded, const std::set<path>& named) {
    constexpr std::array kSceneExtensions{".json", ".txt", ".nff", ".dat"};
    std::map<path, path> sources;
    for (const path& file : named) sources[placeOf(file)] = file;
    for (const path& file : loaded.files) {
        const bool isScene = std::ranges::count(kSceneExtensions, lowerCase(file.extension().string())) > 0;
        if (!isScene && is_regular_file(file)) sources[placeOf(file)] = file;
    }
    return sources;
}

void copyUnlessThere(const path& source, const path& target) {
    const std::string content = readRawFile(source);
    if (!fileExists(target)) {
        create_directories(target.parent_path());
        writeFile(target, content);
    } else if (readRawFile(target) != content) {
        throw InputError({target}, "is there already, with other content; choose an empty folder");
    }
}

}  // namespace

Bundle writeBundle(const LoadedScene& loaded, const path& folder, const std::string& name) {
    Bundle bundle{.scene = folder / (name + ".json")};
    const std::set<path> named = namedFiles(loaded.scene);
    const std::map<path, path> sources = sourcesOf(loaded, named);
    path root = sources.empty() ? path() : sources.begin()->first.parent_path();
    for (const auto& [place, source] : sources) {
        while (!liesIn(root, place)) root = root.parent_path();
    }
    const auto nameOf = [&](const path& file) { return "files" / placeOf(file).lexically_relative(root); };
    FileNames names;
    for (const path& file : named) names[file] = nameOf(file).generic_string();
    const std::string text = nativeText(loaded, names);

    create_directories(folder);
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() != ".json" || (entry.path() == bundle.scene && readRawFile(entry) == text))
            continue;
        throw InputError({entry.path()}, "is another scene in the bundle's folder; choose an empty one");
    }
    for (const auto& [place, source] : sources) copyUnlessThere(source, folder / nameOf(source));
    writeFile(bundle.scene, text);
    bundle.files = sources.size();

    const path top = placeOf(bundle.scene).parent_path();
    for (const path& file : loadScene(bundle.scene).files) {
        if (is_regular_file(file) && !liesIn(top, placeOf(file)))
            bundle.warnings.push_back(
                located({file}, "is named by its full path in a model, which will miss it on another machine"));
    }
    return bundle;
}

}  // namespace raywalk
