#include "formats/assimp/imported.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace raywalk::assimp {
namespace {

void requireSound(bool holds) {
    if (!holds) throw InputError("cannot be read: assimp gave an inconsistent result");
}

// Lists the members once, for writing and for reading.
template <typename Archive, typename Value>
void visitMembers(Archive& archive, Value& v) {
    using Plain = std::remove_const_t<Value>;
    if constexpr (std::is_same_v<Plain, Mesh>) {
        archive(v.positions, v.normals, v.uvs, v.secondUvs, v.colors, v.triangles, v.slot);
    } else if constexpr (std::is_same_v<Plain, ImportedNode>) {
        archive(v.name, v.parent, v.parentFromNode, v.waitsToBeShown);
    } else if constexpr (std::is_same_v<Plain, ImportedMap>) {
        archive(v.role, v.fileName, v.embeddedIndex, v.placement, v.isGlossiness);
    } else if constexpr (std::is_same_v<Plain, ImportedMaterial>) {
        archive(v.name, v.color, v.emission, v.opacity, v.roughness, v.metallic, v.maps);
    } else if constexpr (std::is_same_v<Plain, ImportedCamera>) {
        archive(v.name, v.pose, v.fovDegrees, v.aspect, v.nearClip);
    } else if constexpr (std::is_same_v<Plain, ImportedLight>) {
        archive(v.name, v.pose, v.kind, v.color, v.attenuation, v.innerDegrees, v.outerDegrees);
    } else if constexpr (std::is_same_v<Plain, MorphTarget>) {
        archive(v.positions, v.normals);
    } else if constexpr (std::is_same_v<Plain, BoundMesh>) {
        archive(v.mesh, v.deformation.targets, v.deformation.influencesPerVertex, v.deformation.influences,
                v.skin.joints, v.skin.inverseBinds, v.skin.blends, v.weights);
    } else if constexpr (std::is_same_v<Plain, JointBlend>) {
        archive(v.influences);
    } else if constexpr (std::is_same_v<Plain, Channel>) {
        archive(v.item, v.key, v.track, v.firstWeight);
    } else if constexpr (std::is_same_v<Plain, Track>) {
        archive(v.interpolation, v.times, v.values, v.isRotation);
    } else if constexpr (std::is_same_v<Plain, Clip>) {
        archive(v.name, v.channels);
    } else {
        archive(v.failure, v.warnings, v.meshes, v.nodes, v.parts, v.materials, v.images, v.cameras, v.lights,
                v.boundMeshes, v.clips, v.roundedMeshes);
    }
}

struct ImportedWriter {
    std::string bytes;

    template <typename... Values>
    void operator()(const Values&... values) {
        (write(values), ...);
    }
    void write(const std::shared_ptr<const Track>& track) { write(*track); }
    template <typename Value>
    void write(const Value& value) {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof(Value));
        } else if constexpr (std::ranges::range<Value>) {
            write(value.size());
            if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
                bytes.append(reinterpret_cast<const char*>(value.data()), std::span(value).size_bytes());
            } else {
                for (const auto& item : value) write(item);
            }
        } else {
            visitMembers(*this, value);
        }
    }
};

struct ImportedReader {
    std::string_view bytes;

    template <typename... Values>
    void operator()(Values&... values) {
        (read(values), ...);
    }
    void take(void* into, std::size_t count) {
        requireSound(count <= bytes.size());
        if (count > 0) std::memcpy(into, bytes.data(), count);
        bytes.remove_prefix(count);
    }
    void read(std::shared_ptr<const Track>& track) {
        Track own;
        read(own);
        track = std::make_shared<const Track>(std::move(own));
    }
    template <typename Value>
    void read(Value& value) {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            take(&value, sizeof(Value));
        } else if constexpr (std::ranges::range<Value>) {
            std::size_t count = 0;
            read(count);
            if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
                requireSound(count <= bytes.size() / sizeof(typename Value::value_type));
                value.resize(count);
                take(value.data(), std::span(value).size_bytes());
            } else {
                while (value.size() < count) read(value.emplace_back());
            }
        } else {
            visitMembers(*this, value);
        }
    }
};

void requireSound(const BoundMesh& bound, const Imported& imported) {
    const auto& [mesh, deformation, skin, weights] = bound;
    const std::size_t count = mesh.positions.size();
    requireSound(mesh.slot < imported.materials.size() && skin.joints.size() == skin.inverseBinds.size() &&
                 deformation.influences.size() == count * deformation.influencesPerVertex);
    for (const uvec3 corners : mesh.triangles) requireSound(std::max({corners.x, corners.y, corners.z}) < count);
    for (const std::uint32_t joint : skin.joints) requireSound(joint < imported.nodes.size());
    for (const Influence& influence : deformation.influences)
        requireSound(influence.joint < skin.joints.size() + skin.blends.size());
    for (const JointBlend& blend : skin.blends) {
        for (const Influence& influence : blend.influences) requireSound(influence.joint < skin.joints.size());
    }
    for (const MorphTarget& target : deformation.targets)
        requireSound(target.positions.size() == count && (target.normals.empty() || target.normals.size() == count));
}

void requireSound(const Channel& channel, const Imported& imported) {
    const Track& track = *channel.track;
    const std::size_t width = channel.key == "quaternion" ? 4 : channel.placesNode() ? 3 : 1;
    requireSound((width > 1 || channel.key == kWeightsKey || channel.key == kVisibleKey) &&
                 track.interpolation <= Interpolation::Linear && channel.item < imported.nodes.size() &&
                 !track.times.empty() && track.values.size() == width * track.times.size() &&
                 track.isRotation == (width == 4));
}

}  // namespace

std::string serialized(const Imported& imported) {
    ImportedWriter writer;
    writer(imported);
    return std::move(writer.bytes);
}

Imported deserialized(std::string_view bytes) {
    Imported imported;
    ImportedReader{bytes}(imported);
    for (const ImportedPart& part : imported.parts)
        requireSound(part.mesh < imported.meshes.size() && part.node < imported.nodes.size() &&
                     part.boundMesh < int(imported.boundMeshes.size()));
    for (const BoundMesh& bound : imported.boundMeshes) requireSound(bound, imported);
    for (const Clip& clip : imported.clips) {
        for (const Channel& channel : clip.channels) requireSound(channel, imported);
    }
    for (const ImportedCamera& camera : imported.cameras) requireSound(camera.pose.node < imported.nodes.size());
    for (const ImportedLight& light : imported.lights) requireSound(light.pose.node < imported.nodes.size());
    for (const Mesh& mesh : imported.meshes) requireSound(mesh.slot < imported.materials.size());
    for (const ImportedMaterial& material : imported.materials) {
        for (const ImportedMap& map : material.maps) requireSound(map.embeddedIndex < int(imported.images.size()));
    }
    return imported;
}

}  // namespace raywalk::assimp
