#pragma once

#include <assimp/scene.h>

#include <span>
#include <string>

#include "core/math.h"

namespace raywalk::assimp {

[[nodiscard]] inline vec3 fromAssimp(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

[[nodiscard]] inline vec3 fromAssimp(const aiColor3D& color) {
    return {color.r, color.g, color.b};
}

[[nodiscard]] inline std::string fromAssimp(const aiString& text) {
    return text.C_Str();
}

[[nodiscard]] inline glm::dmat4 fromAssimp(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0, m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1};
}

[[nodiscard]] inline glm::dmat4 translation(glm::dvec3 offset) {
    glm::dmat4 matrix(1);
    matrix[3] = glm::dvec4(offset, 1);
    return matrix;
}

template <typename Value>
[[nodiscard]] Value metadataOr(const aiScene& scene, const char* key, Value otherwise) {
    if (scene.mMetaData != nullptr) scene.mMetaData->Get(std::string(key), otherwise);
    return otherwise;
}

}  // namespace raywalk::assimp
