#include "formats/gltf/gltf.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "core/limits.h"
#include "core/parallel.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/nodes.h"
#include "formats/gltf/primitive.h"
#include "formats/text_reader.h"
#include "formats/view_setup.h"

namespace raywalk {
namespace gltf {
namespace {

class SceneReader {
public:
    SceneReader(const std::filesystem::path& file, std::string_view content, FileFinder& files)
        : document_(file, content, files, loaded_), nodes_(document_) {}

    LoadedScene run(TextureCache& textures) {
        for (const int node : nodes_.shown()) planMesh(node);
        if (sawPointsOrLines_) document_.warn("points and lines are not drawn");
        if (!jointsOfSkin_.empty()) document_.warn("skins do not move; showing the rest pose");
        if (pieces_.empty()) document_.warn("the scene has no triangles");
        if (materialOfSlot_.empty()) materialOfSlot_.push_back(-1);
        Scene& scene = loaded_.scene;
        scene.materials = Collection(readMaterials(document_, materialOfSlot_, textures, loaded_));
        addModel();

        loaded_.wantsCamera = true;
        for (const int node : nodes_.shown()) {
            addLight(node);
            addCamera(node);
        }
        if (!scene.bookmarks.empty()) scene.camera = scene.bookmarks.front().camera;
        if (scene.bookmarks.size() == 1) scene.bookmarks.clear();
        loaded_.wantsLight = scene.lights.empty();
        scene.settings.toneMap = ToneMap::Neutral;
        return std::move(loaded_);
    }

private:
    // A primitive in one pose.
    struct Piece {
        const tinygltf::Primitive* primitive;
        Pose pose;
        std::uint32_t slot;
    };
    struct PieceRange {
        std::size_t first = 0, count = 0;
    };

    // Only counts, so that a file past the limits is refused before any mesh is read.
    void planMesh(int index) {
        const tinygltf::Node& node = document_.model.nodes[index];
        if (node.mesh < 0) return;
        const auto [known, isNew] = piecesOfMesh_.try_emplace({node.mesh, node.skin, node.weights});
        if (isNew) known->second = planPieces(node);
        if (known->second.count == 0) return;
        placements_.emplace_back(index, known->second);
        instances_ += known->second.count * nodes_.instanceCount(index);
        if (instances_ > limits::kInstances) {
            document_.fail(fmt::format("the scene has too many instances; the limit is {}", limits::kInstances));
        }
    }

    PieceRange planPieces(const tinygltf::Node& node) {
        const tinygltf::Mesh& mesh = document_.item(document_.model.meshes, node.mesh, "mesh");
        Pose pose{.morphWeights = node.weights.empty() ? mesh.weights : node.weights};
        if (node.skin >= 0) {
            const auto [joints, isNew] = jointsOfSkin_.try_emplace(node.skin);
            if (isNew) joints->second = nodes_.joints(node.skin);
            pose.joints = joints->second;
        }
        const std::size_t first = pieces_.size();
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            sawPointsOrLines_ |= primitive.mode < TINYGLTF_MODE_TRIANGLES;
            const std::size_t count = triangleCount(document_, primitive);
            if (count == 0) continue;
            triangles_ += count;
            if (triangles_ > limits::kPrimitives) {
                document_.fail(fmt::format("the meshes have too many triangles; the limit is {}", limits::kPrimitives));
            }
            const auto [slot, isNew] = slotOfMaterial_.try_emplace(primitive.material, materialOfSlot_.size());
            if (isNew) materialOfSlot_.push_back(primitive.material);
            pieces_.push_back({&primitive, pose, slot->second});
        }
        return {first, pieces_.size() - first};
    }

    void addModel() {
        std::vector<std::shared_ptr<const Mesh>> meshes(pieces_.size());
        parallelFor(pieces_.size(), [&](std::size_t index) {
            const Piece& piece = pieces_[index];
            Mesh mesh = readPrimitive(document_, *piece.primitive, piece.pose);
            mesh.slot = piece.slot;
            mesh.singleSided = isSingleSided(document_, piece.primitive->material, loaded_.scene.materials[piece.slot]);
            meshes[index] = std::make_shared<const Mesh>(std::move(mesh));
        });
        std::vector<ModelPart> parts;
        parts.reserve(instances_);
        for (const auto& [node, range] : placements_) {
            // Joints alone place a skinned mesh.
            const bool isSkinned = document_.model.nodes[node].skin >= 0;
            for (const mat4& place : isSkinned ? std::vector{mat4(1)} : nodes_.instances(node)) {
                for (const auto& mesh : std::span(meshes).subspan(range.first, range.count)) {
                    parts.push_back({mesh, place});
                }
            }
        }
        ModelUse use{makeModel(std::move(parts), document_.file)};
        if (!use.model->bounds.empty()) {
            static_cast<void>(document_.point(glm::max(-use.model->bounds.lower, use.model->bounds.upper)));
        }
        for (std::uint32_t slot = 0; slot < use.model->slotCount; ++slot) use.materials.push_back(slot);
        loaded_.scene.nodes.push_back({.name = document_.file.stem().string(), .shape = std::move(use)});
    }

    // Lights and cameras look down their node's -z.
    [[nodiscard]] vec3 forward(int node) const {
        const glm::dvec3 back(nodes_.worldFromNode(node)[2]);
        return back == glm::dvec3(0) ? vec3(0, 0, -1) : vec3(0.0 - glm::normalize(back));
    }

    void addLight(int node) {
        const Extension reference(document_, document_.model.nodes[node].extensions, "KHR_lights_punctual");
        if (!reference) return;
        const tinygltf::Light& source = document_.item(document_.model.lights, reference["light"].index(), "light");
        Light light{.name = source.name,
                    .color = document_.numbers(source.color, vec3(1), "color"),
                    .intensity = document_.number(source.intensity),
                    .position = nodes_.worldFromNode(node)[3],
                    .direction = forward(node),
                    .range = float(std::clamp<double>(source.range, 0, limits::kCoordinate))};
        if (source.type == "directional") {
            light.kind = LightKind::Directional;
        } else if (source.type == "spot") {
            light.kind = LightKind::Spot;
            light.outerDegrees = float(std::clamp(glm::degrees(source.spot.outerConeAngle), 0.0, 90.0));
            light.innerDegrees =
                float(std::clamp<double>(glm::degrees(source.spot.innerConeAngle), 0, light.outerDegrees));
        } else if (source.type != "point") {
            document_.fail(
                fmt::format("a light is of type {}; expected point, spot or directional", quote(source.type)));
        }
        if (loaded_.scene.lights.size() == limits::kLights) {
            document_.fail(fmt::format("the scene has too many lights; the limit is {}", limits::kLights));
        }
        loaded_.scene.lights.push_back(std::move(light));
    }

    // Each becomes a bookmark; the first also shapes the picture.
    void addCamera(int node) {
        const int index = document_.model.nodes[node].camera;
        if (index < 0) return;
        const tinygltf::Camera& source = document_.item(document_.model.cameras, index, "camera");
        const bool isParallel = source.type == "orthographic";
        const double degrees = glm::degrees(source.perspective.yfov);
        const double extent = 2 * std::abs(source.orthographic.ymag);
        if (isParallel ? !(extent > 1e-30) : !(degrees > 1e-30 && degrees < 179.999)) {
            return document_.warn(fmt::format("camera {} has no usable field of view, and is ignored", index));
        }
        Scene& scene = loaded_.scene;
        const mat4 place = nodes_.worldFromNode(node);
        scene.camera = {};
        aimCamera(scene, place[3], forward(node), place[1]);
        if (isParallel) {
            scene.camera.projection = Projection::Parallel;
            scene.camera.parallelExtent = document_.number(extent);
        } else {
            scene.camera.fovDegrees = float(degrees);
        }
        const double aspect =
            isParallel ? 2 * std::abs(source.orthographic.xmag) / extent : source.perspective.aspectRatio;
        if (std::exchange(loaded_.wantsCamera, false) && aspect > 0) {
            Size& size = scene.settings.size;
            size.width = int(std::round(size.height * std::clamp(aspect, 0.1, 10.0)));
        }
        scene.bookmarks.push_back({source.name.empty() ? fmt::format("camera {}", index) : source.name, scene.camera});
    }

    LoadedScene loaded_;
    Document document_;
    Nodes nodes_;
    std::vector<Piece> pieces_;
    std::map<std::tuple<int, int, std::vector<double>>, PieceRange> piecesOfMesh_;  // By mesh, skin and weights.
    std::vector<std::pair<int, PieceRange>> placements_;                            // Of each node with triangles.
    std::map<int, std::vector<mat4>> jointsOfSkin_;
    std::map<int, std::uint32_t> slotOfMaterial_;
    std::vector<int> materialOfSlot_;
    std::size_t triangles_ = 0;
    std::size_t instances_ = 0;
    bool sawPointsOrLines_ = false;
};

}  // namespace
}  // namespace gltf

LoadedScene loadGltf(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    return gltf::SceneReader(file, content, context.files).run(context.textures);
}

}  // namespace raywalk
