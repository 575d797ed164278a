#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/assimp/binding.h"

// assimp 5.2 and later refuse every file with a morph controller, so each one is spelt out in what it does read. A copy
// of the base mesh takes the controller's id. Each target becomes a helper node that shows the target's mesh, and whose
// translation along x is its weight, so that assimp also sorts the keys of weights into clips.
namespace raywalk::assimp {

// The parent of the helper nodes, which are no part of the model.
inline constexpr std::string_view kMorphHelpers = "raywalk-morph-targets";

struct UnmorphedCollada {
    std::string text;
    std::map<std::string, ColladaMorph> morphs;  // By the id of their mesh.
};

// Nothing if the file has no morph controller, or is not XML.
[[nodiscard]] std::optional<UnmorphedCollada> spellOutMorphs(std::string_view text);

// What assimp made of that text.
class ColladaMorphs {
public:
    // The arguments must outlive it.
    ColladaMorphs(const aiScene& scene, const Prepared& prepared);

    // For one of the node's meshes. A target that does not fit the mesh gets a warning, and moves nothing.
    // Throws InputError past the limits.
    [[nodiscard]] MeshShapes shapesOf(const aiMesh& mesh, const aiNode& node, std::vector<std::string>& warnings) const;

private:
    [[nodiscard]] glm::dvec3 offsetOf(const aiMesh& mesh) const;

    const aiScene& scene_;
    const Prepared& prepared_;
    std::map<std::string, const aiNode*> helpers_;
};

}  // namespace raywalk::assimp
