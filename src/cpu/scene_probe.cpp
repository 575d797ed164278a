#include "cpu/scene_probe.h"

#include "cpu/embree_scene.h"
#include "pack/geometry_packer.h"

namespace raywalk {

struct SceneProbe::State {
    PackedScene packed;  // Only its geometry.
    GeometryPacker packer;
    EmbreeScene embree{packed};
};

SceneProbe::SceneProbe() : state_(std::make_unique<State>()) {
    setScene({});
}

SceneProbe::~SceneProbe() = default;

void SceneProbe::setScene(const Scene& scene) {
    PackedScene& packed = state_->packed;
    state_->packer.update(packed.geometry, scene.nodes);
    packed.features = packed.geometry.features;
    packed.words = packed.geometry.slots;
    state_->embree.update();
}

std::optional<ProbeHit> SceneProbe::cast(vec3 origin, vec3 unitDirection, float reach) const {
    if (!shader::isFinite(origin + unitDirection)) return std::nullopt;
    const SceneHit hit = state_->embree.nearest({origin, 0, unitDirection, std::min(reach, shader::kFar)}, false);
    if (hit.primitive == shader::kNone) return std::nullopt;
    const shader::Surface surface =
        shader::Kernel(state_->packed).surfaceAt(state_->embree.primitiveOf(hit), origin, unitDirection, hit);
    const vec3 normal =
        glm::dot(surface.geometricNormal, unitDirection) > 0 ? -surface.geometricNormal : surface.geometricNormal;
    return ProbeHit{hit.distance, surface.position, normal, surface.object, surface.material};
}

}  // namespace raywalk
