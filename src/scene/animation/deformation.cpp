#include "scene/animation/deformation.h"

#include <algorithm>

namespace raywalk {

void Deformation::appendCopies(std::span<const std::uint32_t> sources) {
    const auto append = [&](auto& list, std::size_t stride) {
        if (list.empty()) return;
        list.reserve(list.size() + sources.size() * stride);
        for (const std::uint32_t source : sources) {
            for (std::size_t i = 0; i < stride; ++i) list.push_back(list[source * stride + i]);
        }
    };
    append(influences, influencesPerVertex);
    for (MorphTarget& target : targets) {
        for (auto* list : {&target.positions, &target.normals, &target.tangents}) append(*list, 1);
    }
}

void Deformation::measure(const Mesh& mesh) {
    std::vector<bool> drawn(mesh.positions.size(), mesh.triangles.empty());
    for (const uvec3& corners : mesh.triangles) drawn[corners.x] = drawn[corners.y] = drawn[corners.z] = true;
    targetBounds.assign(targets.size(), {vec3(0), vec3(0)});
    for (std::size_t vertex = 0; vertex < drawn.size(); ++vertex) {
        bool moved = false;
        for (const auto& [joint, weight] :
             std::span(influences).subspan(vertex * influencesPerVertex, influencesPerVertex)) {
            if (weight == 0 || !drawn[vertex]) continue;
            if (joint >= jointBounds.size()) jointBounds.resize(joint + 1);
            jointBounds[joint].add(mesh.positions[vertex]);
            moved = true;
        }
        if (!moved && drawn[vertex]) unmovedBounds.add(mesh.positions[vertex]);
    }
    for (std::size_t target = 0; target < targets.size(); ++target) {
        for (const vec3 shift : targets[target].positions) targetBounds[target].add(shift);
    }
}

PosedVertex posedVertex(const Mesh& mesh, const Deformation& deformation, const MeshPose& pose, std::size_t vertex) {
    PosedVertex posed{mesh.positions[vertex], mesh.normals.empty() ? vec3(0) : mesh.normals[vertex],
                      mesh.tangents.empty() ? vec3(0) : vec3(mesh.tangents[vertex])};
    for (std::size_t index = 0; index < std::min(pose.weights.size(), deformation.targets.size()); ++index) {
        const float weight = pose.weights[index];
        const MorphTarget& target = deformation.targets[index];
        if (weight == 0) continue;
        if (!target.positions.empty()) posed.position += weight * target.positions[vertex];
        if (!target.normals.empty()) posed.normal += weight * target.normals[vertex];
        if (!target.tangents.empty()) posed.tangent += weight * target.tangents[vertex];
    }
    mat4 blend(0);
    const std::size_t count = deformation.influencesPerVertex;
    for (const auto& [joint, weight] : std::span(deformation.influences).subspan(vertex * count, count)) {
        if (weight != 0) blend += weight * pose.joints[joint];
    }
    if (blend[3][3] == 0) return posed;
    const mat3 linear(blend);
    posed.position = transformPoint(blend, posed.position);
    posed.tangent = linear * posed.tangent;
    if (glm::determinant(glm::dmat3(linear)) != 0)
        posed.normal = glm::transpose(glm::inverse(glm::dmat3(linear))) * glm::dvec3(posed.normal);
    return posed;
}

// A skinned vertex is a mean of its joints' images of it, so it lies within the box of those.
Aabb posedBounds(const Deformation& deformation, const MeshPose& pose) {
    Aabb shift{vec3(0), vec3(0)};
    for (std::size_t index = 0; index < std::min(pose.weights.size(), deformation.targets.size()); ++index) {
        const Aabb& full = deformation.targetBounds[index];
        const Aabb own = Aabb::enclosing({pose.weights[index] * full.lower, pose.weights[index] * full.upper});
        shift = {shift.lower + own.lower, shift.upper + own.upper};
    }
    const auto morphed = [&](const Aabb& box) {
        return box.empty() ? box : Aabb{box.lower + shift.lower, box.upper + shift.upper};
    };
    Aabb bounds = morphed(deformation.unmovedBounds);
    for (std::size_t joint = 0; joint < deformation.jointBounds.size(); ++joint) {
        bounds.add(transformBounds(pose.joints[joint], morphed(deformation.jointBounds[joint])));
    }
    if (bounds.empty()) return bounds;
    const vec3 rounding = 1e-5f * (glm::max(glm::abs(bounds.lower), glm::abs(bounds.upper)) + bounds.extent());
    return {bounds.lower - rounding, bounds.upper + rounding};
}

}  // namespace raywalk
