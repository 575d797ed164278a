#include "pack/geometry/motion_tracker.h"

#include <utility>

#include "pack/geometry/shape_frame.h"
#include "pack/kernel/encoding.h"
#include "scene/graph/tree.h"

namespace raywalk {

void MotionTracker::update(PackedScene& packed, const Collection<Node>& nodes) {
    using shader::kMotionWords;
    const PackedGeometry& geometry = packed.geometry;
    shader::World& world = packed.world;
    world.firstInstanceMotion = std::uint32_t(packed.words.size());
    world.firstObjectMotion = world.firstInstanceMotion + kMotionWords * std::uint32_t(geometry.instances.size());
    packed.words.resize(world.firstObjectMotion + kMotionWords * nodes.size());

    // Objects are known by their ids, whose low half tells those of one scene apart. Those that are gone are forgotten.
    auto earlier = std::exchange(before_, {});
    const auto write = [&](std::size_t at, std::size_t object, std::uint32_t ordinal, const Before& now) {
        const std::pair key(std::uint32_t(nodes.idAt(object)), ordinal);
        before_.insert(earlier.extract(key));
        const Before old = std::exchange(before_.try_emplace(key, now).first->second, now);
        const bool moved = old.matrix != now.matrix && glm::determinant(glm::dmat4(now.matrix)) != 0;
        const mat4 back = moved ? mat4(glm::dmat4(old.matrix) * glm::inverse(glm::dmat4(now.matrix))) : mat4(1);
        std::ranges::copy(std::bit_cast<std::array<std::uint32_t, 12>>(affineOf(back)), &packed.words[at]);
        packed.words[at + 12] = old.pose != now.pose ? 1 : 0;
    };
    for (const BlasInstance& placed : geometry.blasInstances) {
        const shader::Instance& instance = geometry.instances[placed.instance];
        write(world.firstInstanceMotion + kMotionWords * placed.instance, instance.object, instance.ordinal,
              {matrixOf(instance.worldFromObject), geometry.blases[placed.blas].poseRevision});
    }
    forEachObject(nodes, [&](std::size_t index, const Node& object, const Transform& transform) {
        write(world.firstObjectMotion + kMotionWords * index, index, shader::kNone,
              {transform.matrix() * shapeFrame(object.shape)});
    });
}

}  // namespace raywalk
