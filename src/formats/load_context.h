#pragma once

#include <map>

#include "formats/load.h"
#include "formats/paths.h"
#include "formats/texture_cache.h"

namespace raywalk {

// What the files of one scene share while it loads.
class LoadContext {
public:
    explicit LoadContext(LoadOptions loadOptions = {}) : options(std::move(loadOptions)) {}

    // Runs the loader of the file's format.
    [[nodiscard]] LoadedScene parse(const std::filesystem::path& file, std::string_view content);

    // Loads a file that another one names, once however often it is named. Its warnings and files move to `report`.
    // Throws InputError if it is unreadable, includes itself, or lies too deep.
    [[nodiscard]] const LoadedScene& include(const std::filesystem::path& file, const Location& namedAt,
                                             LoadedScene& report);

    // Counts memory that is taken by copying, which a file's length does not bound. Throws past the limit.
    void countCopy(std::size_t bytes, const Location& where);

    const LoadOptions options;
    FileFinder files;
    TextureCache textures;

private:
    std::vector<std::filesystem::path> openFiles_;
    std::map<std::filesystem::path, LoadedScene> included_;
    std::size_t copiedBytes_ = 0;
};

// Every format has one. It need not fill in `format`, nor list `file` itself in `files`.
// That of a model format (OBJ, glTF, PLY, STL) gives exactly one object, with no transform: a ModelUse whose
// Model::file is `file`, with a material for each slot.
using Loader = LoadedScene (*)(const std::filesystem::path& file, std::string_view content, LoadContext& context);

// Brings model files into one scene. Uses of a file share its Model and its materials.
class ModelIncluder {
public:
    ModelIncluder(LoadContext& context, LoadedScene& into) : context_(context), into_(into) {}

    // Adds the file's materials to the scene, the first time. Throws InputError if it is no model.
    [[nodiscard]] ModelUse withMaterials(const std::filesystem::path& file, const Location& namedAt);
    [[nodiscard]] std::shared_ptr<const Model> geometry(const std::filesystem::path& file, const Location& namedAt);

private:
    const LoadedScene& source(const std::filesystem::path& file, const Location& namedAt);

    LoadContext& context_;
    LoadedScene& into_;
    std::map<std::filesystem::path, const LoadedScene*> sources_;
    std::map<const LoadedScene*, ModelUse> uses_;
};

}  // namespace raywalk
