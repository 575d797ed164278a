#include "formats/assets/asset_cache.h"

#include <array>

namespace raywalk {
namespace {

std::uint64_t meshDigest(const Mesh& mesh) {
    std::uint64_t digest = std::uint64_t(mesh.slot) << 1 | std::uint64_t(mesh.singleSided);
    const auto add = [&](const auto&... lists) { ((digest = hashValues(lists.data(), lists.size(), digest)), ...); };
    add(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs, mesh.secondUvs, mesh.colors, mesh.triangles, mesh.slots);
    return digest;
}

}  // namespace

std::optional<AssetCache::KnownImage> AssetCache::findImage(const ImageKey& key) {
    std::optional<KnownImage> known;
    if (const auto entry = images_.find(key); entry != images_.end()) {
        entry->second.wasAskedFor = true;
        known = {entry->second.image.lock(), entry->second.pixels};
        if (known->image) return known;
    }
    for (auto twin = images_.lower_bound({key.digest}); twin != images_.end() && twin->first.digest == key.digest;
         ++twin) {
        if (auto image = twin->second.image.lock()) return KnownImage{std::move(image), twin->second.pixels};
    }
    return known;
}

void AssetCache::addImage(const ImageKey& key, const std::shared_ptr<const TextureImage>& image) {
    images_[key] = {image, image->ldr.pixels.size() + image->hdr.pixels.size()};
}

std::optional<AssetCache::KnownModel> AssetCache::findModel(std::uint64_t digest) const {
    const auto entry = models_.find(digest);
    std::shared_ptr<const Model> model = entry == models_.end() ? nullptr : entry->second.model.lock();
    if (!model) return std::nullopt;
    return KnownModel{std::move(model), &entry->second.details};
}

void AssetCache::addModel(std::uint64_t digest, const std::shared_ptr<const Model>& model, std::any details) {
    models_[digest] = {model, std::move(details)};
}

void AssetCache::prune() {
    std::erase_if(models_, [](const auto& entry) { return entry.second.model.expired(); });
    std::erase_if(images_, [](const auto& entry) { return entry.second.image.expired() && !entry.second.wasAskedFor; });
    for (auto& [key, entry] : images_) entry.wasAskedFor = false;
}

std::uint64_t contentDigest(const Model& model, std::uint64_t seed) {
    std::uint64_t digest = hashBytes(model.file.string(), seed);
    const auto add = [&](const auto&... values) { ((digest = hashValues(&values, 1, digest)), ...); };
    // With its number, since equal meshes differ from instances of one.
    std::unordered_map<const Mesh*, std::array<std::uint64_t, 2>> meshes;
    for (const Submesh& submesh : model.submeshes) {
        const auto [mesh, isNew] = meshes.try_emplace(submesh.mesh.get());
        if (isNew) mesh->second = {meshDigest(*submesh.mesh), meshes.size()};
        add(mesh->second, submesh.modelFromMesh, submesh.node);
    }
    for (const ModelNode& node : model.nodes) {
        const Transform& transform = node.transform;
        add(hashBytes(node.name), node.parent, transform.translation, transform.rotation.quaternion(), transform.scale,
            transform.base.value());
    }
    add(hashBytes(model.scene));
    for (const std::string& name : model.sceneNames) add(hashBytes(name));
    for (const MaterialVariant& variant : model.variants) {
        add(hashValues(variant.materials.data(), variant.materials.size(), hashBytes(variant.name)));
    }
    return hashValues(model.ranges.data(), model.ranges.size(), digest);
}

std::uint64_t contentDigest(const TextureImage& image) {
    const std::uint64_t ldr = hashValues(image.ldr.pixels.data(), image.ldr.pixels.size(), image.ldr.size.width);
    return hashValues(image.hdr.pixels.data(), image.hdr.pixels.size(), ldr + image.hdr.size.width);
}

}  // namespace raywalk
