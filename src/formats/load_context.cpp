#include "formats/load_context.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/files.h"
#include "core/limits.h"
#include "formats/assets/paths.h"
#include "formats/format_table.h"
#include "formats/geometry/back_to_back.h"
#include "formats/native/far_scene.h"
#include "formats/text/text_reader.h"

namespace raywalk {
namespace {

template <typename Item>
void moveItems(std::vector<Item>& from, std::vector<Item>& to) {
    std::ranges::move(from, std::back_inserter(to));
    from.clear();
}

const ModelUse* wholeModel(const Scene& scene) {
    return scene.nodes.size() == 1 ? std::get_if<ModelUse>(&scene.nodes[0].shape) : nullptr;
}

}  // namespace

LoadedScene LoadContext::parse(const std::filesystem::path& file, std::string_view content, std::string_view scene) {
    const SceneFormat& format = formatOf(file, content);
    if (!format.hasScenes && !scene.empty() && scene != "0") {
        throw InputError({file},
                         fmt::format("there is no scene {}; only a glTF file or a zip holds several", quote(scene)));
    }
    modelScene_ = scene;
    openFiles_.push_back(fileIdentity(file));
    struct Closer {
        std::vector<std::filesystem::path>& files;
        ~Closer() { files.pop_back(); }
    } const closer{openFiles_};
    if (options.keepsSource && openFiles_.size() == 1) source_ = std::make_shared<SceneSource>();
    LoadedScene loaded = format.load(file, content, *this);
    textures.followProfiles(loaded);
    if (loaded.format.empty()) loaded.format = format.name;
    if (format.isModel) separateBackToBackFaces(loaded.scene, options.assets.get());
    if (format.isModel) surveys_.place(loaded, options.assets.get());
    if (SceneSource* kept = source()) {
        kept->file = file;
        kept->settings = loaded.scene.settings;
        kept->wantedLight = loaded.wantsLight;
        if (format.name == "native") kept->text = content;
        if (format.isModel) kept->addForeignMaterials(loaded.scene, 0, file, loaded.scene);
        loaded.source = source_;
    }
    std::erase(loaded.files, file);
    loaded.files.insert(loaded.files.begin(), file);
    return loaded;
}

const LoadedScene& LoadContext::include(const std::filesystem::path& file, const Location& namedAt, LoadedScene& report,
                                        std::string_view scene, glm::dvec3 origin) {
    const std::filesystem::path identity = fileIdentity(file);
    const FileScene key(identity, fmt::format("{} less {} {} {}", scene, origin.x, origin.y, origin.z));
    if (const auto known = included_.find(key); known != included_.end()) return known->second;
    if (std::ranges::find(openFiles_, identity) != openFiles_.end()) {
        throw InputError(namedAt, fmt::format("{} includes itself", quote(file.filename().string())));
    }
    if (openFiles_.size() > limits::kIncludeDepth) {
        throw InputError(namedAt, fmt::format("files include each other more than {} deep", limits::kIncludeDepth));
    }
    if (options.onFile) options.onFile(file);
    std::string content;
    try {
        content = readFile(file);
    } catch (const InputError& error) {
        throw InputError(namedAt, error.what());
    }
    if (origin != glm::dvec3(0)) {
        if (formatOf(file, content).name != "native") throw InputError(namedAt, "only a native scene takes \"origin\"");
        content = native::movedSceneText(file, content, origin, native::SceneMove::ToOrigin);
    }
    LoadedScene& loaded = included_.emplace(key, parse(file, content, scene)).first->second;
    moveItems(loaded.warnings, report.warnings);
    moveItems(loaded.notes, report.notes);
    moveItems(loaded.files, report.files);
    return loaded;
}

std::shared_ptr<const Model> LoadContext::reused(std::shared_ptr<const Model> model, std::uint64_t seed) {
    if (!options.assets) return model;
    const std::uint64_t digest = nextTwinDigest(contentDigest(*model, seed));
    if (const auto known = options.assets->findModel(digest)) return known->model;
    options.assets->addModel(digest, model);
    return model;
}

TextureCache::Handle LoadContext::reused(TextureCache::Handle image) {
    if (!options.assets) return image;
    const AssetCache::ImageKey key{nextTwinDigest(contentDigest(*image))};
    if (const auto known = options.assets->findImage(key); known && known->image) return known->image;
    options.assets->addImage(key, image);
    return image;
}

std::uint64_t LoadContext::nextTwinDigest(std::uint64_t content) {
    const std::size_t twin = twins_[content]++;
    return hashValues(&twin, 1, content);
}

void LoadContext::countCopy(std::size_t bytes, const Location& where) {
    copiedBytes_ += bytes;
    if (copiedBytes_ > limits::kExpandedBytes) {
        throw InputError(where, fmt::format("includes and shared models expand to more than the limit of {} MiB",
                                            limits::kExpandedBytes >> 20));
    }
}

const LoadedScene& Includer::source(const std::filesystem::path& file, const Location& namedAt,
                                    std::string_view scene) {
    const LoadedScene*& known = sources_[FileScene(file, scene)];
    if (known != nullptr) return *known;
    const LoadedScene& loaded = context_.include(file, namedAt, into_, scene);
    if (!isModelFormat(loaded.format) || wholeModel(loaded.scene) == nullptr) {
        throw InputError(namedAt, fmt::format("{} holds no model; expected a file such as OBJ, glTF or FBX",
                                              quote(file.filename().string())));
    }
    known = &loaded;
    return loaded;
}

ModelUse Includer::withMaterials(const std::filesystem::path& file, const Location& namedAt, std::string_view scene) {
    const LoadedScene& loaded = source(file, namedAt, scene);
    ModelUse use = *wholeModel(loaded.scene);
    if (use.materials.empty()) use.materials.assign(use.model->slotCount, loaded.scene.nodes[0].material);
    shiftMaterials(use, firstMaterialOf(loaded, file, namedAt));
    context_.countCopy(use.materials.size() * sizeof(std::uint32_t), namedAt);
    return use;
}

std::uint32_t Includer::firstMaterialOf(const LoadedScene& included, const std::filesystem::path& file,
                                        const Location& namedAt) {
    Scene& scene = into_.scene;
    const auto [entry, isNew] = firstMaterials_.try_emplace(&included, std::uint32_t(scene.materials.size()));
    if (!isNew) return entry->second;
    for (Material material : included.scene.materials) {
        context_.countCopy(sizeof(Material) + material.name.size() + material.maps.size() * sizeof(TextureMap),
                           namedAt);
        if (material.pattern.wave >= 0) material.pattern.wave += int(scene.waves.size());
        scene.materials.push_back(std::move(material));
    }
    scene.waves.insert(scene.waves.end(), included.scene.waves.begin(), included.scene.waves.end());
    if (scene.waves.size() > limits::kWaves)
        throw InputError(namedAt, fmt::format("more than {} waves", limits::kWaves));
    if (SceneSource* kept = context_.source()) kept->addForeignMaterials(scene, entry->second, file, included.scene);
    return entry->second;
}

std::shared_ptr<const Model> Includer::geometry(const std::filesystem::path& file, const Location& namedAt,
                                                std::string_view scene) {
    return wholeModel(source(file, namedAt, scene).scene)->model;
}

}  // namespace raywalk
