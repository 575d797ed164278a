#pragma once

#include <map>
#include <utility>

#include "formats/assets/paths.h"
#include "formats/assets/texture_cache.h"
#include "formats/geometry/survey.h"
#include "formats/load.h"
#include "formats/scene_source.h"

namespace raywalk {

// A model file's geometry, and what else its loader needs of the file.
template <typename Details>
struct ParsedModel {
    std::shared_ptr<const Model> model;
    Details details;
};

// A file, and which of its scenes.
using FileScene = std::pair<std::filesystem::path, std::string>;

// What the files of one scene share while it loads.
class LoadContext {
    AssetCache ownAssets_;  // Serves where the options have none.

public:
    explicit LoadContext(LoadOptions loadOptions = {})
        : options(std::move(loadOptions)), textures(options.assets ? *options.assets : ownAssets_) {}

    // Runs the loader of the file's format.
    [[nodiscard]] LoadedScene parse(const std::filesystem::path& file, std::string_view content,
                                    std::string_view scene = {});
    // Which of its scenes is wanted of the file that is being read; empty for its default.
    [[nodiscard]] const std::string& modelScene() const { return modelScene_; }
    // Takes the choice of scene away, for an archive's loader. The model in it then shows its default scene.
    [[nodiscard]] std::string takeModelScene() { return std::exchange(modelScene_, {}); }

    // Loads a file that another one names, once however often it is named. Its warnings and files move to `report`.
    // `origin` is subtracted from a native scene's coordinates first. Throws InputError if it is unreadable, includes
    // itself, or lies too deep.
    [[nodiscard]] const LoadedScene& include(const std::filesystem::path& file, const Location& namedAt,
                                             LoadedScene& report, std::string_view scene = {},
                                             glm::dvec3 origin = glm::dvec3(0));

    // What `parseFile` gives, or gave an earlier load for the same content, if `isCurrent` accepts those details.
    template <typename Details>
    [[nodiscard]] ParsedModel<Details> parsedModel(const std::filesystem::path& file, std::string_view content,
                                                   const std::function<ParsedModel<Details>()>& parseFile,
                                                   const std::function<bool(const Details&)>& isCurrent = {}) {
        if (!options.assets) return parseFile();
        const std::uint64_t digest = hashBytes(content, hashBytes(file.string(), hashBytes(modelScene_)));
        if (const auto known = options.assets->findModel(digest)) {
            const auto& details = std::any_cast<const Details&>(*known->details);
            if (!isCurrent || isCurrent(details)) return {known->model, details};
        }
        ++options.assets->counts.parsedModels;
        ParsedModel<Details> parsed = parseFile();
        parsed.model = reused(std::move(parsed.model));
        options.assets->addModel(digest, parsed.model, parsed.details);
        return parsed;
    }

    // An earlier load's model with the same content and `seed`, or else this one. Twins within a load stay apart.
    [[nodiscard]] std::shared_ptr<const Model> reused(std::shared_ptr<const Model> model, std::uint64_t seed = 0);

    // An earlier load's image with the same pixels, or else this one, which a scene file spells out.
    [[nodiscard]] TextureCache::Handle reused(TextureCache::Handle image);

    // Counts memory that is taken by copying, which a file's length does not bound. Throws past the limit.
    void countCopy(std::size_t bytes, const Location& where);

    // Null unless the outermost file is being read, and its source is to be kept.
    [[nodiscard]] SceneSource* source() { return openFiles_.size() == 1 ? source_.get() : nullptr; }

    const LoadOptions options;
    FileFinder files;
    TextureCache textures;

private:
    [[nodiscard]] std::uint64_t nextTwinDigest(std::uint64_t content);

    std::vector<std::filesystem::path> openFiles_;
    std::string modelScene_;
    SharedOrigin surveys_{options.surveyOrigin};
    std::map<FileScene, LoadedScene> included_;
    std::unordered_map<std::uint64_t, std::size_t> twins_;  // By the digest of their content.
    std::size_t copiedBytes_ = 0;
    std::shared_ptr<SceneSource> source_;
};

// Every format has one. It need not fill in `format`, nor list `file` itself in `files`.
// That of a model format gives exactly one object, with no transform: a ModelUse whose
// Model::file is `file`, with a material for each slot.
using Loader = LoadedScene (*)(const std::filesystem::path& file, std::string_view content, LoadContext& context);

// Brings other files into one scene. Uses of a file share its Model and its materials.
class Includer {
public:
    Includer(LoadContext& context, LoadedScene& into) : context_(context), into_(into) {}

    // Adds the file's materials to the scene, the first time. Throws InputError if it is no model.
    [[nodiscard]] ModelUse withMaterials(const std::filesystem::path& file, const Location& namedAt,
                                         std::string_view scene = {});
    [[nodiscard]] std::shared_ptr<const Model> geometry(const std::filesystem::path& file, const Location& namedAt,
                                                        std::string_view scene = {});

    // The index of the first of an included file's materials, which are added to the scene the first time.
    std::uint32_t firstMaterialOf(const LoadedScene& included, const std::filesystem::path& file,
                                  const Location& namedAt);

private:
    const LoadedScene& source(const std::filesystem::path& file, const Location& namedAt, std::string_view scene);

    LoadContext& context_;
    LoadedScene& into_;
    std::map<FileScene, const LoadedScene*> sources_;
    std::map<const LoadedScene*, std::uint32_t> firstMaterials_;
};

}  // namespace raywalk
