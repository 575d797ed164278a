// A node whose file gives it the linear map A at the point o, in the model's space, has with an override the transform
//
//     translate(o + t) * R * A * S * B
//
// for the override's translation t, rotation R, scale S and matrix B. Scaling inside A never shears a turned node, and
// turning outside it means the same whatever axes the exporter chose.
#include "scene/graph/part_overrides.h"

#include <algorithm>
#include <charconv>

#include "scene/animation/rig.h"

namespace raywalk {
namespace {

// The parent of a node, or the node of a submesh.
std::uint32_t nodeAbove(const Model& model, std::uint32_t entry) {
    return entry < model.nodes.size() ? model.nodes[entry].parent : model.submeshes[entry - model.nodes.size()].node;
}

bool hasInverse(const glm::dmat3& matrix) {
    return std::isnormal(glm::determinant(matrix));
}

glm::dmat3 scaleAndMatrixOf(const Transform& transform) {
    return {mat3(Transform{.scale = transform.scale, .base = transform.base}.matrix())};
}

glm::dmat4 posedFrame(const Model& model, std::uint32_t entry, const glm::dmat4& rest, const ModelPose& pose) {
    if (entry < model.nodes.size()) return {pose.modelFromNode(entry)};
    const std::uint32_t node = nodeAbove(model, entry);
    if (node == kNoNode) return rest;
    const glm::dmat4 nodeAtRest(restFrame(model, node));
    const glm::dmat4 posed(pose.modelFromNode(node));
    return hasInverse(glm::dmat3(nodeAtRest)) ? posed * glm::inverse(nodeAtRest) * rest : posed;
}

// An entry as a node in the model's space, under the displacements of its ancestors.
struct PlacedEntry {
    PlacedEntry(const ModelUse& use, const Transform& world, std::uint32_t entry)
        : part(partOverride(use, entry)), rest(transformOf(restFrame(*use.model, entry))) {
        const Model& model = *use.model;
        mat4 above(1);
        for (std::uint32_t node = nodeAbove(model, entry); node != kNoNode; node = nodeAbove(model, node)) {
            if (const PartOverride* own = findOverride(use.parts, node)) above = displacementOf(model, *own) * above;
        }
        parent = combined(world, transformOf(above));
        const Transform& own = part.transform;
        // The override's matrix may have a translation too.
        const vec3 shift = own.rotation.matrix() * mat3(rest.matrix()) * (own.scale * vec3(own.base.value()[3]));
        local = {rest.translation + shift + own.translation,
                 rest.rotation == Rotation{} ? own.rotation
                                             : Rotation::fromAxes(own.rotation.matrix() * rest.rotation.matrix()),
                 rest.scale * own.scale};
        if (!rest.base && !own.base) return;
        local.scale = rest.scale;
        local.base = OptionalMatrix(mat4(mat3(rest.base.value()) * mat3(scaleAndMatrixOf(own))));
    }

    PartOverride part;
    Transform rest;
    Transform parent;
    Transform local;
};

}  // namespace

std::vector<std::uint32_t> entriesCalled(const Model& model, std::string_view key) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), number);
    if (error == std::errc() && end == key.data() + key.size() && number < model.nodes.size() + model.submeshes.size())
        return {number};
    std::vector<std::uint32_t> entries;
    for (std::uint32_t node = 0; node < model.nodes.size(); ++node) {
        if (model.nodes[node].name == key) entries.push_back(node);
    }
    return entries;
}

const PartOverride* findOverride(std::span<const PartOverride> overrides, std::uint32_t entry) {
    const auto found = std::ranges::lower_bound(overrides, entry, {}, &PartOverride::entry);
    return found != overrides.end() && found->entry == entry ? &*found : nullptr;
}

PartOverride partOverride(const ModelUse& use, std::uint32_t entry) {
    const PartOverride* own = findOverride(use.parts, entry);
    return own != nullptr ? *own : PartOverride{entry};
}

void setPartOverride(ModelUse& use, const PartOverride& part, bool keeps) {
    auto place = std::ranges::lower_bound(use.parts, part.entry, {}, &PartOverride::entry);
    if (place != use.parts.end() && place->entry == part.entry) place = use.parts.erase(place);
    if (keeps || part != PartOverride{part.entry}) use.parts.insert(place, part);
}

mat4 restFrame(const Model& model, std::uint32_t entry) {
    if (entry >= model.nodes.size()) return model.submeshes[entry - model.nodes.size()].modelFromMesh;
    glm::dmat4 frame(1);
    for (; entry != kNoNode; entry = model.nodes[entry].parent)
        frame = glm::dmat4(model.nodes[entry].transform.matrix()) * frame;
    return {frame};
}

mat4 displacementOf(const Model& model, const PartOverride& part, const ModelPose* pose) {
    const Transform& own = part.transform;
    glm::dmat4 displacement(1);
    if (part.reshapes()) {
        const glm::dmat4 rest(restFrame(model, part.entry));
        const glm::dmat4 frame = pose != nullptr ? posedFrame(model, part.entry, rest, *pose) : rest;
        // A clip may grow a node from nothing.
        const glm::dmat3 axes(hasInverse(glm::dmat3(rest)) ? rest : frame);
        const glm::dmat4 turn(glm::inverse(axes) * glm::dmat3(own.rotation.matrix()) * axes);
        const glm::dmat4 inner(Transform{.scale = own.scale, .base = own.base}.matrix());
        if (hasInverse(glm::dmat3(frame))) displacement = frame * turn * inner * glm::inverse(frame);
    }
    displacement[3] += glm::dvec4(own.translation, 0);
    return {displacement};
}

Transform partTransform(const ModelUse& use, const Transform& world, std::uint32_t entry) {
    const PlacedEntry placed(use, world, entry);
    return combined(placed.parent, placed.local);
}

void setPartTransform(ModelUse& use, const Transform& world, std::uint32_t entry, const Transform& wanted) {
    const auto [old, rest, parent, had] = PlacedEntry(use, world, entry);
    if (!hasInverse(glm::dmat3(mat3(rest.matrix())))) return;
    const Transform local = relativeTo(parent, wanted, had);
    PartOverride part = old;
    Transform& own = part.transform;
    if (local.rotation != had.rotation) {
        own.rotation = rest.rotation == Rotation{}
                           ? local.rotation
                           : Rotation::fromAxes(local.rotation.matrix() * glm::transpose(rest.rotation.matrix()));
    }
    own.translation += local.translation - had.translation;
    const bool sameAxes = local.rotation == had.rotation && local.scale == had.scale && local.base == had.base;
    if (!sameAxes && (local.base || rest.base || own.base)) {
        own.translation = vec3(local.matrix()[3]) - rest.translation;
        own.scale = vec3(1);
        own.base = OptionalMatrix(mat4(mat3(glm::inverse(scaleAndMatrixOf(rest)) * scaleAndMatrixOf(local))));
    } else if (local.scale != had.scale) {
        own.scale = local.scale / rest.scale;
    }
    setPartOverride(use, part);
}

}  // namespace raywalk
