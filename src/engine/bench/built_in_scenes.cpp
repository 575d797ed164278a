#include "engine/bench/built_in_scenes.h"

namespace raywalk {
namespace {

constexpr float kFullTurn = 2 * kPi;

Scene sceneAround(Mesh mesh, vec3 eye, vec3 lookAt, vec3 light) {
    Scene scene;
    scene.camera.eye = eye;
    scene.camera.lookAt = lookAt;
    scene.materials.push_back({});
    scene.nodes.push_back({.shape = ModelUse{makeModel(std::move(mesh))}});
    scene.lights.push_back({.position = light});
    return scene;
}

Scene knotScene() {
    const auto spine = [](float u) {
        const float reach = 2 + std::cos(3 * kFullTurn * u);
        return vec3(reach * std::cos(2 * kFullTurn * u), reach * std::sin(2 * kFullTurn * u),
                    std::sin(3 * kFullTurn * u));
    };
    Mesh mesh;
    addSheet(mesh, 1024, 96, [&](float u, float v) {
        const vec3 along = glm::normalize(spine(u + 1e-3f) - spine(u - 1e-3f));
        const vec3 side = glm::normalize(glm::cross(along, vec3(0, 0, 1)));
        const float radius = 0.55f + 0.06f * std::sin(60 * kFullTurn * u) * std::sin(8 * kFullTurn * v);
        return spine(u) + radius * (std::cos(kFullTurn * v) * side + std::sin(kFullTurn * v) * glm::cross(along, side));
    });
    return sceneAround(std::move(mesh), {1, 2, 9}, vec3(0), {-6, 8, 7});
}

Scene hallScene() {
    Mesh mesh;
    addSheet(mesh, 1, 1, [](float u, float v) { return vec3(12 * u - 6, 0, -40 * v); });
    addSheet(mesh, 48, 320, [](float u, float v) {
        const float radius = 6 - 0.3f * std::pow(std::abs(std::cos(10 * kPi * v)), 8.0f);
        return vec3(radius * std::cos(kPi * u), 1.5f * radius * std::sin(kPi * u), -40 * v);
    });
    for (int bay = 1; bay < 10; ++bay) {
        for (const float x : {-2.5f, 2.5f}) {
            addSheet(mesh, 128, 24, [&](float u, float v) {
                const float radius = 0.4f + 0.03f * std::cos(16 * kFullTurn * u) + 0.4f * std::pow(2 * v - 1, 12.0f);
                return vec3(x + radius * std::cos(kFullTurn * u), 8 * v,
                            radius * std::sin(kFullTurn * u) - 4.0f * float(bay));
            });
        }
    }
    return sceneAround(std::move(mesh), {1, 1.7f, -1}, {-2, 3, -14}, {0, 6, -10});
}

}  // namespace

void addSheet(Mesh& mesh, unsigned columns, unsigned rows, const std::function<vec3(float, float)>& at) {
    const auto first = unsigned(mesh.positions.size());
    for (unsigned row = 0; row <= rows; ++row) {
        for (unsigned column = 0; column <= columns; ++column) {
            mesh.positions.push_back(at(float(column) / float(columns), float(row) / float(rows)));
            if (row == rows || column == columns) continue;
            const unsigned corner = first + row * (columns + 1) + column;
            mesh.triangles.emplace_back(corner, corner + 1, corner + columns + 2);
            mesh.triangles.emplace_back(corner, corner + columns + 2, corner + columns + 1);
        }
    }
}

std::vector<NamedScene> builtInScenes() {
    return {{"knot", knotScene()}, {"hall", hallScene()}};
}

}  // namespace raywalk
