#pragma once

#include <algorithm>

#include "core/error.h"
#include "formats/load.h"
#include "scene/animation/posing.h"

namespace raywalk::test {

// The message with which a file of this name and content is refused, or a note that it is not.
inline std::string refusalOf(const std::filesystem::path& name, std::string_view content) {
    try {
        static_cast<void>(parseScene(name, content));
    } catch (const InputError& error) {
        return error.what();
    }
    return "(the file was accepted)";
}

// For comparing two readings of a file, whose items have different ids: the channels name them by their places.
inline Scene withChannelsByPlace(Scene scene) {
    ChannelTargets targets(scene);
    for (std::vector<Clip>* clips : {&scene.clips, &scene.includedClips}) {
        for (Clip& clip : *clips) {
            for (Channel& channel : clip.channels) channel.item = targets.indexOf(channel).value_or(SIZE_MAX);
        }
    }
    return scene;
}

inline bool holds(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

inline bool anyHolds(const std::vector<std::string>& texts, std::string_view part) {
    return std::ranges::any_of(texts, [part](const std::string& text) { return holds(text, part); });
}

inline bool isNear(vec3 found, vec3 expected, float tolerance = 1e-5f) {
    return glm::distance(found, expected) <= tolerance;
}

// Of the scene's last object, where the classic formats put their triangles.
inline const Model& lastModel(const LoadedScene& loaded) {
    return *std::get<ModelUse>(loaded.scene.nodes.back().shape).model;
}

inline const Mesh& lastMesh(const LoadedScene& loaded) {
    return *lastModel(loaded).submeshes.at(0).mesh;
}

// Its length is the triangle's area, and it points out of the front.
inline vec3 areaVector(const Mesh& mesh, std::size_t triangle) {
    const uvec3 corners = mesh.triangles.at(triangle);
    const vec3 first = mesh.positions.at(corners.x);
    return 0.5f * glm::cross(mesh.positions.at(corners.y) - first, mesh.positions.at(corners.z) - first);
}

// The same text as Windows might save it: with a BOM, CRLF, tabs, and no last line end.
inline std::string savedOnWindows(std::string_view text) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char letter : text.substr(0, text.find_last_not_of('\n') + 1)) {
        saved += letter == '\n' ? "\r\n" : letter == ' ' ? " \t" : std::string(1, letter);
    }
    return saved;
}

// Scenes compare their models by address, so this compares the triangles instead.
inline bool isSameContent(LoadedScene first, const LoadedScene& second) {
    if (first.scene.nodes.size() != second.scene.nodes.size()) return false;
    if (auto* use = std::get_if<ModelUse>(&first.scene.nodes.edit(first.scene.nodes.size() - 1).shape)) {
        const Mesh& one = lastMesh(first);
        const Mesh& other = lastMesh(second);
        if (one.positions != other.positions || one.triangles != other.triangles) return false;
        use->model = std::get<ModelUse>(second.scene.nodes.back().shape).model;
    }
    return withChannelsByPlace(first.scene) == withChannelsByPlace(second.scene);
}

}  // namespace raywalk::test
