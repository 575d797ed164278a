#pragma once

#include "cpu/embree_scene.h"
#include "pack/packer.h"
#include "render/renderer.h"

namespace raywalk {

// Learns the table of shaders/lights/guide.h from paths of its own. They depend on the scene, the camera and the
// settings alone, so every shard and both back ends get the same table.
class GuideTrainer {
public:
    // Gives the packer this frame's guide, or none. Returns whether that changed anything. Without `geometry`, it
    // builds its own for the while.
    bool update(Packer& packer, const FrameParams& params, const EmbreeScene* geometry = nullptr);
    // The scene has changed.
    void forget() { learnt_.reset(); }

private:
    std::optional<std::tuple<Camera, RenderSettings, std::size_t>> learnt_;
};

}  // namespace raywalk
