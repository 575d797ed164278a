#include "formats/assets/used_files.h"

#include <algorithm>

#include "core/platform_paths.h"
#include "formats/load_context.h"
#include "scene/animation/rig.h"

namespace raywalk {
namespace {

std::vector<bool> slotsInUse(const Model& model) {
    std::vector<bool> used(model.slotCount);
    const auto mark = [&](const Mesh& mesh) {
        if (mesh.slots.empty()) used.at(mesh.slot) = true;
        for (const std::uint32_t slot : mesh.slots) used.at(slot) = true;
    };
    for (const Submesh& submesh : model.submeshes) mark(*submesh.mesh);
    if (!model.rig) return used;
    for (const RigSubmesh& submesh : model.rig->submeshes)
        mark(*submesh.mesh);  // A clip may show what is hidden at rest.
    return used;
}

std::set<std::uint32_t> materialsInUse(const Scene& scene) {
    std::set<std::uint32_t> used;
    std::map<const Model*, std::vector<bool>> slotsOfModels;
    for (const Node& node : scene.nodes) {
        const auto* use = std::get_if<ModelUse>(&node.shape);
        if (!node.isGroup() && node.slotMaterials().empty()) used.insert(node.material);
        if (use == nullptr) continue;
        for (const PartOverride& edit : use->parts) {
            if (edit.material) used.insert(*edit.material);
        }
        const auto [slots, isNew] = slotsOfModels.try_emplace(use->model.get());
        if (isNew) slots->second = slotsInUse(*use->model);
        for (std::size_t slot = 0; slot < use->materials.size(); ++slot) {
            if (!slots->second.at(slot)) continue;
            used.insert(use->materials[slot]);
            if (!use->firstVariantMaterial) continue;
            for (const MaterialVariant& variant : use->model->variants)
                used.insert(*use->firstVariantMaterial + variant.materials.at(slot));
        }
    }
    // A clip may name a material's maps, and would not load without them.
    ItemFinder materials(scene.materials);
    for (const std::vector<Clip>* clips : {&scene.clips, &scene.includedClips}) {
        for (const Clip& clip : *clips) {
            for (const Channel& channel : clip.channels) {
                if (channel.target != Channel::Target::Material) continue;
                if (const auto index = materials.indexOf(channel.item)) used.insert(std::uint32_t(*index));
            }
        }
    }
    return used;
}

std::set<const TextureImage*> imagesOf(const Scene& scene) {
    std::set<const TextureImage*> images;
    for (const Material& material : scene.materials) {
        for (const TextureMap& map : material.maps) images.insert(map.image.get());
    }
    if (scene.sky.image) images.insert(scene.sky.image.get());
    return images;
}

// What a scene takes from one model file.
struct TakenFromModel {
    std::set<std::string> scenes;
    std::set<int> embeddedImages;
};

ModelNeeds needsOf(const std::filesystem::path& file, const TakenFromModel& taken) {
    // Loaders append a relative name to the model's folder as it stands, so the dot tells those from absolute names.
    const std::filesystem::path folder = absolutePath(file).parent_path() / ".";
    const std::filesystem::path model = folder / file.filename();
    LoadContext context;
    ModelNeeds needs;
    std::set<std::filesystem::path>& used = context.files.used;
    std::size_t sceneCount = 0;
    const auto read = [&](const std::string& sceneName) {
        LoadedScene report;
        const LoadedScene& loaded = context.include(model, {file}, report, sceneName);
        needs.format = loaded.format;
        Scene own = loaded.scene;
        sceneCount = std::get<ModelUse>(own.nodes[0].shape).model->sceneNames.size();
        dropUnusedImages(own);
        for (const TextureImage* image : imagesOf(own))
            std::ranges::copy(context.textures.filesOf(*image), std::inserter(used, used.end()));
    };
    // The native reader looks for an embedded image in the default scene, and then in each of the others.
    for (const int index : taken.embeddedImages) {
        if (!context.textures.find(model, index)) read("");
        for (std::size_t scene = 0; scene < sceneCount && !context.textures.find(model, index); ++scene)
            read(std::to_string(scene));
    }
    for (const std::string& scene : taken.scenes) read(scene);

    const std::string prefix = (folder / "").string();
    for (const std::filesystem::path& need : used) {
        if (need.string().starts_with(prefix)) {
            needs.relative.insert(need.string().substr(prefix.size()));
        } else {
            needs.absolute.insert(need);
        }
    }
    return needs;
}

}  // namespace

void dropUnusedImages(Scene& scene) {
    const std::set<std::uint32_t> used = materialsInUse(scene);
    for (std::uint32_t index = 0; index < scene.materials.size(); ++index) {
        if (!used.contains(index) && !scene.materials[index].maps.empty()) scene.materials.edit(index).maps.clear();
    }
    if (scene.sky.kind != SkyKind::Image) scene.sky.image.reset();
}

std::set<std::filesystem::path> namedFiles(const Scene& scene) {
    std::set<std::filesystem::path> files;
    for (const Node& node : scene.nodes) {
        if (const auto* use = std::get_if<ModelUse>(&node.shape)) files.insert(use->model->file);
    }
    for (const TextureImage* image : imagesOf(scene)) files.insert(image->file);
    files.erase(std::filesystem::path());
    return files;
}

std::map<std::filesystem::path, ModelNeeds> needsOfModels(const Scene& scene) {
    std::map<std::filesystem::path, TakenFromModel> models;
    for (const Node& node : scene.nodes) {
        const auto* use = std::get_if<ModelUse>(&node.shape);
        if (use != nullptr && !use->model->file.empty()) models[use->model->file].scenes.insert(use->model->scene);
    }
    for (const TextureImage* image : imagesOf(scene)) {
        if (image->embeddedIndex >= 0) models[image->file].embeddedImages.insert(image->embeddedIndex);
    }
    std::map<std::filesystem::path, ModelNeeds> needs;
    for (const auto& [file, taken] : models) needs[file] = needsOf(file, taken);
    return needs;
}

}  // namespace raywalk
