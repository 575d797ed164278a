#include "gpu/trace/shader_policy.h"

namespace raywalk {

ShaderKey ShaderPolicy::shaderFor(const ShaderKey& needed) {
    const std::optional<ShaderKey> ahead = kernels_.compilingAhead();
    if (ahead && ahead->covers(needed) && !kernels_.leanestCover(needed)) kernels_.finishAhead();
    const auto first = firstFeatures_.try_emplace({needed.integrator, needed.frameFeatures}, needed.features).first;
    if (const auto cover = interactive_ ? kernels_.leanestCover(needed) : std::nullopt) return *cover;
    const ShaderKey key = interactive_ && first->second != needed.features ? forEditing(needed) : needed;
    kernels_.compile(key);
    return key;
}

std::optional<ShaderKey> ShaderPolicy::nextToPrepare(const ShaderKey& frame, const ShaderKey& replay,
                                                     PrewarmSet prewarm) const {
    if (prewarm.rayTrees && !kernels_.leanestCover(replay)) return replay;
    const ShaderKey general = forEditing(frame);
    ShaderKey generalNow = general;
    generalNow.stacks = frame.stacks;
    if (prewarm.editing && !kernels_.leanestCover(generalNow)) return general;

    const std::optional<ShaderKey> used = kernels_.leanestCover(frame);
    if (!used || used->features == frame.features) return std::nullopt;
    ShaderKey own = frame;
    own.stacks = general.stacks;
    return own;
}

// With all that sliders, gizmos and the Add menu can bring into a scene.
ShaderKey ShaderPolicy::forEditing(ShaderKey key) const {
    shader::SceneFeatures& has = key.features;
#define RW_SET_SHAPE(Name, feature, number) has.feature = true;
#define RW_SET_LOBE(Name, name) has.name = true;
    RW_SHAPES(RW_SET_SHAPE)
    RW_LOBES(RW_SET_LOBE)
    has.anisotropy = has.iridescence = has.dispersion = has.tintedFresnel = has.mixedMedia = has.contacts = true;
    has.triangles = has.planes = has.transformedShapes = true;
    has.alpha = has.cutouts = has.translucent = has.highlights = has.mirrors = has.jitter = has.shadowless = true;
    has.punctualLights = has.softLights = has.areaLights = has.planeLights = has.texturedLights = true;
    has.ambientWeights = true;
    has.focusing = has.caustics = key.integrator == Integrator::Path;
    has.instances = has.models;
    key.frameFeatures.lens = true;
    if (key.frameFeatures.points) key.frameFeatures.signals = key.frameFeatures.motion = true;
    if (const DeviceBvh* bvh = scene_.computeBvh()) key.stacks = bvh->stacksForEditing();
    return key;
}

}  // namespace raywalk
