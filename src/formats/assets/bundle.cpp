#include "formats/assets/bundle.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/error.h"
#include "core/files.h"
#include "core/platform_paths.h"
#include "core/running_hash.h"
#include "formats/assets/paths.h"
#include "formats/assets/used_files.h"
#include "formats/native/write.h"

namespace raywalk {
namespace {

using std::filesystem::path;

bool liesIn(const path& folder, const path& file) {
    return std::ranges::mismatch(folder, file).in1 == folder.end();
}

// How many folders a relative path rises above the one that it starts in.
int climbOf(const path& relative) {
    const path normal = relative.lexically_normal();
    return int(std::count(normal.begin(), normal.end(), path("..")));
}

// Chooses each file's place in the bundle.
//
// A model's copy is not rewritten, so its files must lie where its relative names point. Each folder of sources becomes
// a root: the scene's own, and each other one that holds a model. Where names climb out of a root with "..", it is sunk
// that deep into folders named "in", which stand for the real ones above it. Links are not followed, so that a file
// lies where a model's own names reach it.
class BundleLayout {
public:
    BundleLayout(const Scene& scene, const path& sceneFile) : home_(normalPath(sceneFile).parent_path()) {
        const std::map<path, ModelNeeds> models = needsOfModels(scene);
        placeRoots(models);
        for (const auto& [model, needs] : models) {
            add(model, placeInRoot(model), home_);
            for (const path& name : needs.relative)
                add(model.parent_path() / name, placeInRoot(model).parent_path() / name,
                    normalPath(model).parent_path());
        }
        std::set<path> images;
        for (const path& file : namedFiles(scene)) {
            if (!models.contains(file)) images.insert(file);
        }
        for (const auto& [model, needs] : models) {
            for (const path& file : needs.absolute) addByFullPath(file, model, needs.format);
        }
        for (const path& image : images) {
            if (!targets_.contains(fileIdentity(image)))
                add(image,
                    freePlace(liesIn(home_, normalPath(image)) ? placeInRoot(image) : "outside" / image.filename()),
                    home_);
            names[image] = targets_.at(fileIdentity(image)).generic_string();
        }
        for (const auto& [model, needs] : models) names[model] = placeInRoot(model).generic_string();
    }

    std::map<path, path> sources;  // By their places in the bundle.
    std::set<path> folders;        // Some stay empty: "a/../b.png" needs "a".
    FileNames names;
    std::set<path> fromOutside;
    std::vector<std::string> warnings;

private:
    [[nodiscard]] path rootOf(const path& file) const {
        return liesIn(home_, normalPath(file)) ? home_ : normalPath(file).parent_path();
    }

    [[nodiscard]] path placeInRoot(const path& file) const {
        return roots_.at(rootOf(file)) / normalPath(file).lexically_relative(rootOf(file));
    }

    void placeRoots(const std::map<path, ModelNeeds>& models) {
        std::map<path, int> climbs{{home_, 0}};
        for (const auto& [model, needs] : models) {
            const path within = normalPath(model).lexically_relative(rootOf(model)).parent_path();
            int& climb = climbs[rootOf(model)];
            for (const path& name : needs.relative) climb = std::max(climb, climbOf(within / name));
        }
        int others = 0;
        for (const auto& [root, climb] : climbs) {
            path& place = roots_[root] = root == home_ ? path("files") : path("outside") / std::to_string(++others);
            for (int level = 0; level < climb; ++level) place /= "in";
        }
    }

    // `wanted`, or the same with a number.
    [[nodiscard]] path freePlace(const path& wanted) const {
        path place = wanted;
        for (int number = 2; sources.contains(place); ++number)
            place.replace_filename(fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
        return place;
    }

    // `usersFolder` is that of the scene or the model that names the file.
    void add(const path& source, const path& target, const path& usersFolder) {
        const auto [entry, isNew] = sources.try_emplace(target.lexically_normal(), source);
        if (!isNew && !equivalent(entry->second, source)) {
            throw InputError({source},
                             fmt::format("cannot be bundled: it would take the place of {}", entry->second.string()));
        }
        targets_.try_emplace(fileIdentity(source), entry->first);
        path folder;
        for (const path& step : target.parent_path()) folders.insert((folder /= step).lexically_normal());
        if (!liesIn(realPath(usersFolder), realPath(source))) fromOutside.insert(realPath(source));
    }

    // All formats but glTF look beside the model for a file that is not where its name says.
    void addByFullPath(const path& file, const path& model, std::string_view format) {
        const path beside = placeInRoot(model).parent_path() / file.filename();
        const auto taken = sources.find(beside);
        const bool fits = taken == sources.end() || equivalent(taken->second, file);
        add(file, fits ? beside : freePlace(beside), normalPath(model).parent_path());
        if (fits && format != "gltf") return;
        warnings.push_back(
            located({file}, "is named by its full path in a model, which will miss it on another machine"));
    }

    path home_;
    std::map<path, path> roots_;
    std::map<path, path> targets_;  // The first of each source, by its fileIdentity().
};

void checkNothingIsReplaced(const path& folder, const BundleLayout& layout, const path& scene, std::string_view text) {
    if (!fileExists(folder)) return;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() != ".json" || (entry.path() == scene && readRawFile(entry) == text)) continue;
        throw InputError({entry.path()}, "is another scene in the bundle's folder; choose an empty one");
    }
    for (const auto& [target, source] : layout.sources) {
        if (fileExists(folder / target) && digestOfFile(folder / target) != digestOfFile(source))
            throw InputError({folder / target}, "is there already, with other content; choose an empty folder");
    }
}

}  // namespace

Bundle writeBundle(LoadedScene loaded, const path& file, const path& folder) {
    dropUnusedImages(loaded.scene);
    const BundleLayout layout(loaded.scene, file);
    const path scene = folder / file.stem().concat(".json");
    const std::string text = nativeText(loaded, layout.names);
    checkNothingIsReplaced(folder, layout, scene, text);

    create_directories(folder);
    for (const path& inner : layout.folders) create_directories(folder / inner);
    for (const auto& [target, source] : layout.sources) {
        if (!fileExists(folder / target)) writeFile(folder / target, readRawFile(source));
    }
    writeFile(scene, text);
    return {scene, layout.sources.size(), {layout.fromOutside.begin(), layout.fromOutside.end()}, layout.warnings};
}

}  // namespace raywalk
