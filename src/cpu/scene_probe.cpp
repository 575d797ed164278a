#include "cpu/scene_probe.h"

#include "cpu/embree_scene.h"
#include "pack/geometry/geometry_packer.h"
#include "pack/geometry/geometry_queries.h"
#include "pack/materials/materials.h"
#include "render/frame_record.h"

namespace raywalk {

struct SceneProbe::State {
    PackedScene packed;  // Only its geometry.
    GeometryPacker packer;
    EmbreeScene embree{packed};
    std::optional<Section> section;
    Collection<Material> materials;
};

SceneProbe::SceneProbe() : state_(std::make_unique<State>()) {
    setScene({});
}

SceneProbe::~SceneProbe() = default;

void SceneProbe::setScene(const Scene& scene) {
    // Marked as a renderer marks them, the meshes can share its BVHs.
    state_->packer.updateAlone(state_->packed, scene.nodes, nonOpaqueMaterials(scene.materials));
    state_->section = scene.settings.section;
    state_->materials = scene.materials;
    state_->embree.update();
}

std::optional<ProbeHit> SceneProbe::cast(vec3 origin, vec3 unitDirection, float reach) const {
    if (!shader::isFinite(origin + unitDirection)) return std::nullopt;
    shader::Kernel kernel(state_->packed, {.section = state_->section ? planeOf(*state_->section) : vec4(0)});
    const vec2 range = kernel.sectionRange(origin, unitDirection);
    SceneHit hit;
    shader::Primitive primitive;
    shader::Surface surface;
    // A medium has no surface to pick or to walk into.
    for (float start = range.x;; start = hit.distance * 1.000002f) {
        hit = state_->embree.nearest({origin, start, unitDirection, std::min(reach, range.y)}, false);
        if (hit.primitive == shader::kNone) return std::nullopt;
        primitive = state_->embree.primitiveOf(hit);
        surface = kernel.surfaceAt(primitive, origin, unitDirection, hit);
        if (surface.material >= state_->materials.size() ||
            state_->materials[surface.material].kind != MaterialKind::Medium)
            break;
    }
    const HitPlace place =
        placeOfHit(state_->packed.geometry, kernel.hitRecordOf(primitive, origin, unitDirection, hit));
    const vec3 normal =
        glm::dot(surface.geometricNormal, unitDirection) > 0 ? -surface.geometricNormal : surface.geometricNormal;
    return ProbeHit{hit.distance, surface.position, normal, surface.object, surface.material, place.triangle};
}

float SceneProbe::floorHeight() const {
    return raywalk::floorHeight(state_->packed.geometry, SIZE_MAX);
}

}  // namespace raywalk
