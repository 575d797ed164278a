#pragma once

#include "pack/packed_scene.h"

namespace raywalk::shader {

// The shared shading code, bound to one scene. It changes nothing, so threads may share one.
class Kernel {
public:
    explicit Kernel(const PackedScene& scene, const FrameRecord& frameRecord = {}, uint frameFeatures = 0)
        : world(scene.world),
          frame(frameRecord),
          scene_(scene),
          features_(scene.features),
          frameFeatures_(frameFeatures) {}

    World world;
    FrameRecord frame;

    [[nodiscard]] bool has(uint features) const { return (features_ & features) != 0; }
    [[nodiscard]] bool wants(uint frameFeatures) const { return (frameFeatures_ & frameFeatures) != 0; }

    [[nodiscard]] const Primitive& primitiveAt(uint index) const {
        const PackedGeometry& geometry = scene_.geometry;
        return index < firstAnalytic_ ? geometry.triangles[index] : geometry.analytic[index - firstAnalytic_];
    }
    [[nodiscard]] uvec4 attributeAt(uint index) const { return scene_.geometry.attributes[index]; }
    [[nodiscard]] const Instance& instanceAt(uint index) const { return scene_.geometry.instances[index]; }
    [[nodiscard]] const MaterialRecord& materialAt(uint index) const { return scene_.materials[index]; }
    [[nodiscard]] const MapRecord& mapAt(uint index) const { return scene_.maps[index]; }
    [[nodiscard]] const Medium& mediumAt(uint index) const { return scene_.media[index]; }
    [[nodiscard]] const LightRecord& lightAt(uint index) const { return scene_.lights[index]; }
    [[nodiscard]] const WaveRecord& waveAt(uint index) const { return scene_.waves[index]; }
    [[nodiscard]] const Emitter& emitterAt(uint index) const { return scene_.emitters[index]; }
    [[nodiscard]] const AliasEntry& aliasAt(uint index) const { return scene_.aliases[index]; }
    [[nodiscard]] const AliasEntry& environmentAliasAt(uint index) const { return scene_.environmentAliases[index]; }
    [[nodiscard]] uint wordAt(uint index) const { return scene_.words[index]; }
    [[nodiscard]] uint texelAt(uint index) const { return scene_.texels[index]; }

#include "common/kernel.h"

private:
    const PackedScene& scene_;
    uint features_;
    uint frameFeatures_;
    uint firstAnalytic_ = uint(scene_.geometry.triangles.size());
};

}  // namespace raywalk::shader
