#pragma once

#include <memory>
#include <optional>

#include "cpu/photons/caster_surfaces.h"
#include "pack/packer.h"
#include "render/renderer.h"
#include "render/sample_counter.h"

namespace raywalk {

// Makes the maps of shaders/caustics/photon_map.h as a frame's samples come to need them. They depend on the scene, the
// camera and the settings alone, so every shard and both back ends get the same maps.
class PhotonMapper {
public:
    // Without `geometry`, it keeps its own from the first frame that has caustics.
    explicit PhotonMapper(Packer& packer, const EmbreeScene* geometry = nullptr);
    ~PhotonMapper();

    void startFrame(const FrameParams& params);
    void resume(const Film& film);

    // Each is called before that many more samples are traced, and returns whether it has changed the packed scene.
    bool prepare(Rect region, int samples);
    bool prepare(std::span<const PixelId> pixels, int samples);
    bool prepareReplay(int sample);
    // While the shutter is open, a clip has a map for each of its poses. Call it once the scene is posed.
    bool prepareInstant(const FrameParams& instant);

private:
    struct View;

    [[nodiscard]] bool isNeeded() const;
    bool prepare(const FrameParams& params, SampleRange samples);
    void addMap(std::uint32_t index);

    Packer& packer_;
    const EmbreeScene* geometry_;
    std::optional<EmbreeScene> ownGeometry_;
    FrameParams params_;
    SampleCounter counter_;
    CasterSurfaces surfaces_;
    std::unique_ptr<View> view_;
};

}  // namespace raywalk
