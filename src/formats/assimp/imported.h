#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/obj/mtl.h"
#include "scene/animation/rig.h"

// What assimp found in a file, as plain data that can pass from one process to another.
// Places are upright, in doubles, and in the model's space unless they say otherwise.
namespace raywalk::assimp {

enum class Format { Fbx, Collada, ThreeDs, Ifc };

struct ImportedNode {
    std::string name;
    std::uint32_t parent = kNoNode;
    glm::dmat4 parentFromNode{1};
    bool waitsToBeShown = false;  // By a clip.
};

// A mesh as its bones and morph targets take it.
struct BoundMesh {
    Mesh mesh;
    Deformation deformation;  // Not yet measured.
    Skin skin;
    std::vector<float> weights;  // At rest.
};

struct ImportedPart {
    std::uint32_t mesh = 0;
    std::uint32_t node = 0;
    glm::dmat4 modelFromMesh{1};
    mat4 nodeFromMesh{1};
    int boundMesh = -1;
    bool isShownAtRest = true;
};

struct MapPlacement {
    Wrap wrapU = Wrap::Repeat, wrapV = Wrap::Repeat;
    int uvSet = 0;
    vec2 offset{0}, scale{1};
    float rotationRadians = 0;
};

struct ImportedMap {
    obj::MtlRole role = obj::MtlRole::Diffuse;
    std::string fileName;
    int embeddedIndex = -1;  // Into Imported::images.
    MapPlacement placement;
    bool isGlossiness = false;  // In the role of roughness, which is 1 less it.
};

struct ImportedMaterial {
    std::string name;
    vec3 color{0.7f};
    vec3 emission{0};
    float opacity = 1, roughness = 0.5f, metallic = 0;
    std::vector<ImportedMap> maps;
};

struct Pose {
    std::uint32_t node = 0;
    glm::dvec3 position{0};
    vec3 forward{0, 0, -1}, up{0, 1, 0};
};

struct ImportedCamera {
    std::string name;
    Pose pose;
    float fovDegrees = 45;  // Vertical.
    float aspect = 0, nearClip = 0;
};

struct ImportedLight {
    enum class Kind { Point, Spot, Directional };

    std::string name;
    Pose pose;
    Kind kind = Kind::Point;
    vec3 color{1};  // Times a strength in the exporter's own unit.
    vec3 attenuation{1, 0, 0};
    float innerDegrees = 0, outerDegrees = 0;
};

struct Imported {
    std::string failure;  // If there is one, nothing else counts.
    std::vector<std::string> warnings;
    std::vector<Mesh> meshes;
    std::vector<ImportedNode> nodes;
    std::vector<ImportedPart> parts;
    std::vector<ImportedMaterial> materials;  // One for each slot.
    std::vector<std::string> images;          // Still encoded.
    std::vector<ImportedCamera> cameras;
    std::vector<ImportedLight> lights;
    std::vector<BoundMesh> boundMeshes;
    std::vector<Clip> clips;
    std::uint32_t roundedMeshes = 0;  // Those that assimp gave as floats, far from their own origin.
};

[[nodiscard]] std::string serialized(const Imported& imported);
// Throws InputError unless the bytes are whole and the indices fit, since their writer may have been corrupted.
[[nodiscard]] Imported deserialized(std::string_view bytes);

}  // namespace raywalk::assimp
