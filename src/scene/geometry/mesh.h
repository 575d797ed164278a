#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/math.h"
#include "scene/graph/transform.h"

namespace raywalk {

// Counter-clockwise corners face outward. Every optional list is empty or complete.
struct Mesh {
    std::vector<vec3> positions;
    std::vector<vec3> normals;   // Of any length. A zero one makes its triangles flat.
    std::vector<vec4> tangents;  // As in glTF: w is the bitangent's sign.
    std::vector<vec2> uvs;
    std::vector<vec2> secondUvs;
    std::vector<vec4> colors;  // Linear, with alpha.
    std::vector<uvec3> triangles;
    std::vector<std::uint32_t> slots;  // Each triangle's material slot; if empty, all use `slot`.
    std::uint32_t slot = 0;
    bool singleSided = false;  // Rays pass through the back, except shadow rays.
    // Only in a point cloud, which has no triangles: each vertex is a sphere of this radius. 0 leaves one out.
    std::vector<float> radii;

    // Triangles or points.
    [[nodiscard]] std::size_t primitiveCount() const { return triangles.size() + radii.size(); }
};

// A mesh of these vertices, in this order, with all their attributes and no triangle.
[[nodiscard]] Mesh selectVertices(const Mesh& mesh, std::span<const std::uint32_t> vertices);

inline constexpr std::uint32_t kNoNode = ~0u;

// A node of a model file's own tree.
struct ModelNode {
    std::string name;                // May be empty, and need not be unique.
    std::uint32_t parent = kNoNode;  // It may come later in the list.
    Transform transform;             // Relative to the parent.
};

struct Deformation;
struct Rig;

// Names the triangles or points of a submesh, or of a piece of one, by their place among all of its model's.
struct TriangleNumbers {
    std::uint32_t first = 0;
    std::shared_ptr<const std::vector<std::uint32_t>> picked;  // Null for a whole submesh.

    [[nodiscard]] std::uint32_t of(std::uint32_t triangle) const {
        return first + (picked ? (*picked)[triangle] : triangle);
    }
};

// One mesh at one place in a model.
struct Submesh {
    std::shared_ptr<const Mesh> mesh;  // Submeshes that share a mesh are instances of it.
    // In the rest pose, with its node's and all ancestors' transforms. A skinned mesh is posed already.
    mat4 modelFromMesh{1};
    std::uint32_t node = kNoNode;
    std::shared_ptr<const Deformation> deformation;  // Only in Rig::submeshModels.
    TriangleNumbers numbers;                         // makeModel() fills in `numbers` and `meshBounds`.
    Aabb meshBounds;
};

// Triangles of a submesh that belong to another node than the submesh's, as an OBJ's groups do. That node does not move
// them.
struct TriangleRange {
    std::uint32_t submesh = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t node = 0;

    bool operator==(const TriangleRange&) const = default;
};

// A named choice of materials, as in KHR_materials_variants.
struct MaterialVariant {
    std::string name;
    std::vector<std::uint32_t> materials;  // For each slot, which of the file's own.
};

// Geometry that objects share and never change, so that copying a scene copies no triangle.
struct Model {
    std::filesystem::path file;  // The model file that holds it; empty if a scene file spells it out.
    std::vector<Submesh> submeshes;
    std::vector<ModelNode> nodes;       // Empty if the format has none. A glTF file's keep their indices.
    std::vector<TriangleRange> ranges;  // In the order of submeshes and triangles, without overlap.
    std::uint32_t slotCount = 1;
    Aabb bounds;
    glm::dvec3 origin{0};  // What was subtracted from a survey's coordinates; see formats/geometry/survey.h.
    std::vector<std::string> sceneNames;    // Of all the file's scenes, if it has several.
    std::string scene;                      // The number or name by which one was chosen; empty for the default.
    std::vector<MaterialVariant> variants;  // Empty, or the defaults, which have no name, and then the named ones.
    std::shared_ptr<const Rig> rig;         // Null unless it has clips.
    std::vector<Aabb> rangeBounds;          // Of each range, in its mesh's space.
    // Models with the same one, unless it is 0, are one mesh and differ only in its vertices, so one BVH serves them in
    // turn. See scene/geometry/reshaping.h.
    std::uint64_t lineage = 0;
};

// Works out slotCount and bounds. Throws InputError if a mesh's lists do not fit together, a position or a transform is
// not finite, the nodes do not form trees, or a submesh or a range names what is not there.
[[nodiscard]] std::shared_ptr<const Model> makeModel(std::vector<Submesh> submeshes, std::filesystem::path file = {},
                                                     std::vector<ModelNode> nodes = {},
                                                     std::vector<TriangleRange> ranges = {});
[[nodiscard]] std::shared_ptr<const Model> makeModel(Mesh mesh, std::filesystem::path file = {});

// Some of another model's submeshes, which keep their numbers.
[[nodiscard]] std::shared_ptr<const Model> modelOfSubmeshes(std::vector<Submesh> submeshes);

// Cuts pieces with their own vertices out of a submesh.
class SubmeshCutter {
public:
    explicit SubmeshCutter(const Submesh& submesh)
        : part_(submesh), numbers_(submesh.mesh->positions.size(), kUnused) {}

    [[nodiscard]] Submesh cut(std::vector<std::uint32_t> triangles);

private:
    static constexpr std::uint32_t kUnused = ~0u;

    const Submesh& part_;
    std::vector<std::uint32_t> numbers_;  // Of its vertices, in the piece that is being cut.
};

// What one object changes of one entry of its model's PartTree, and of all below that. Objects share their model's
// nodes, so each holds only its differences.
struct PartOverride {
    std::uint32_t entry = 0;
    bool hidden = false;
    // On top of the file's. Its matrix and scale act along the node's own axes. It then turns about the model's axes
    // through the node's origin, and moves in the model's space.
    Transform transform;
    std::optional<std::uint32_t> material;

    // Whether it does more than move the part.
    [[nodiscard]] bool reshapes() const { return transform != Transform{transform.translation}; }
    bool operator==(const PartOverride&) const = default;
};

}  // namespace raywalk
