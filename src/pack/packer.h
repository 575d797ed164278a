#pragma once

#include "pack/geometry_packer.h"
#include "pack/lights.h"
#include "pack/texel_store.h"
#include "scene/scene.h"

namespace raywalk {

// Keeps a PackedScene equal to a Scene, redoing only the costly parts that an edit touches.
class Packer {
public:
    void update(const Scene& scene);

    // Adds the tables that only the path integrator reads, from now on. Returns whether that changed anything.
    bool includePathTables();

    [[nodiscard]] const PackedScene& packed() const { return packed_; }

private:
    void packTables();
    void packPathTables();

    Scene scene_;
    PackedScene packed_;
    GeometryPacker geometry_;
    TexelStore texels_;
    LightPacker lights_;
    TexelKey sampledSky_;
    bool paths_ = false;
};

}  // namespace raywalk
