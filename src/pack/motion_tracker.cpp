#include "pack/motion_tracker.h"

#include "pack/encoding.h"
#include "scene/tree.h"

namespace raywalk {

void MotionTracker::update(PackedScene& packed, const Collection<Node>& nodes) {
    using shader::kMotionWords;
    const PackedGeometry& geometry = packed.geometry;
    shader::World& world = packed.world;
    world.firstInstanceMotion = std::uint32_t(packed.words.size());
    world.firstObjectMotion = world.firstInstanceMotion + kMotionWords * std::uint32_t(geometry.instances.size());
    packed.words.resize(world.firstObjectMotion + kMotionWords * nodes.size());

    const auto write = [&](std::size_t at, std::pair<std::uint32_t, std::uint32_t> key, const Before& now) {
        const Before old = std::exchange(before_.try_emplace(key, now).first->second, now);
        const bool moved = old.matrix != now.matrix && glm::determinant(glm::dmat4(now.matrix)) != 0;
        const mat4 back = moved ? mat4(glm::dmat4(old.matrix) * glm::inverse(glm::dmat4(now.matrix))) : mat4(1);
        std::ranges::copy(std::bit_cast<std::array<std::uint32_t, 12>>(affineOf(back)), &packed.words[at]);
        packed.words[at + 12] = old.pose != now.pose ? 1 : 0;
    };
    for (const BlasInstance& placed : geometry.blasInstances) {
        const shader::Instance& instance = geometry.instances[placed.instance];
        const shader::Affine& rows = instance.worldFromObject;
        write(world.firstInstanceMotion + kMotionWords * placed.instance, {instance.object, instance.part},
              {glm::transpose(mat4(rows.x, rows.y, rows.z, {0, 0, 0, 1})), geometry.blases[placed.blas].poseRevision});
    }
    // A shape whose own values are keyed is taken to move as its middle does.
    forEachObject(nodes, [&](std::size_t index, const Node& object, const Transform& transform) {
        const Aabb bounds = std::holds_alternative<ModelUse>(object.shape) ? Aabb{} : shapeBounds(object.shape);
        mat4 frame = transform.matrix();
        if (!bounds.empty()) frame[3] = frame * vec4(bounds.center(), 1);
        write(world.firstObjectMotion + kMotionWords * index, {std::uint32_t(index), shader::kNone}, {frame});
    });
}

}  // namespace raywalk
