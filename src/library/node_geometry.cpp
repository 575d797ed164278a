#include <algorithm>

#include "library/scene_state.h"
#include "pack/geometry/geometry_packer.h"
#include "pack/kernel/encoding.h"
#include "scene/animation/rig.h"
#include "scene/geometry/reshaping.h"
#include "scene/graph/part_tree.h"

namespace raywalk::api {
namespace {

// A turned box would be too large, so this visits the vertices.
Aabb tightBounds(const raywalk::Node& object) {
    PackedGeometry geometry;
    GeometryPacker().update(geometry, Collection(std::vector{object}));
    Aabb bounds;
    for (const Aabb& box : std::span(geometry.analyticBounds).subspan(geometry.planeCount)) bounds.add(box);
    for (const BlasInstance& placed : geometry.blasInstances) {
        const mat4 world = matrixOf(geometry.instances[placed.instance].worldFromObject);
        const Blas& blas = geometry.blases[placed.blas];
        if (blas.isCloud()) bounds.add(placed.bounds);
        for (const BlasTriangle& triangle : blas.triangles) {
            for (int corner = 0; corner < 3 && !triangle.isCollapsed(); ++corner)
                bounds.add(transformPoint(world, blas.positions[triangle.corners[corner]]));
        }
    }
    return bounds;
}

const ModelUse& modelUseOf(const SceneState& state, std::uint32_t id) {
    const auto* use = std::get_if<ModelUse>(&state.loaded.scene.nodes[state.objectOf(id, "asked for its mesh")].shape);
    if (use == nullptr) throw InputError(fmt::format("node {} is an analytic shape, and has no vertices", id));
    return *use;
}

template <typename Number>
std::vector<Number> flatNumbers(const std::vector<glm::vec<3, Number>>& triples) {
    std::vector<Number> numbers;
    numbers.reserve(3 * triples.size());
    for (const auto& triple : triples) numbers.insert(numbers.end(), {triple.x, triple.y, triple.z});
    return numbers;
}

}  // namespace

std::array<Vec3, 2> Node::bounds() const {
    return library::cornersOf(locked(*scene_, [&] {
        const auto [index, entry] = scene_->find(id_);
        const raywalk::Scene& scene = scene_->loaded.scene;
        raywalk::Node object = inWorld(posedScene(scene, scene.settings.clipTime).nodes, index);
        object.depth = 0;
        if (entry == kNoNode) return tightBounds(object);
        const auto& use = std::get<ModelUse>(object.shape);
        const auto pose = use.clip ? std::optional(ModelPose(*use.model, *use.clip, use.seconds)) : std::nullopt;
        return transformBounds(object.transform.matrix(),
                               PartTree(*use.model).bounds(entry, use.parts, pose ? &*pose : nullptr));
    }));
}

std::vector<float> Node::vertices() const {
    return locked(*scene_, [&] { return flatNumbers(verticesOf(*modelUseOf(*scene_, id_).model)); });
}

std::vector<std::uint32_t> Node::triangles() const {
    return locked(*scene_, [&] { return flatNumbers(trianglesOf(*modelUseOf(*scene_, id_).model)); });
}

void Node::setVertices(std::span<const float> positions, std::span<const float> normals) {
    const std::vector<vec3> points = library::triplesOf(positions, "positions");
    const std::vector<vec3> directions = library::triplesOf(normals, "normals");
    locked(*scene_, [&] {
        const ModelUse& use = modelUseOf(*scene_, id_);
        const Model& model = *use.model;
        library::require(!model.rig && use.parts.empty(),
                         fmt::format("node {} has clips or changed parts, which new vertices would undo; add a mesh of "
                                     "its vertices and triangles",
                                     id_));
        std::size_t count = 0;
        for (const Submesh& submesh : model.submeshes) count += submesh.mesh->positions.size();
        library::require(points.size() == count && (directions.empty() || directions.size() == count),
                         fmt::format("there are {} positions and {} normals; node {} has {} vertices", points.size(),
                                     directions.size(), id_, count));
        ModelUse reshaped{.model = reshapedModel(model, points, directions), .materials = use.materials};
        if (!model.file.empty()) scene_->noteGarbage();
        scene_->loaded.scene.nodes.edit(scene_->find(id_).node).shape = std::move(reshaped);
    });
}

}  // namespace raywalk::api
