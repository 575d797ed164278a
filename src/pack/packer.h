#pragma once

#include "pack/geometry_packer.h"
#include "pack/lights.h"
#include "pack/medium_finder.h"
#include "pack/texel_store.h"
#include "scene/scene.h"

namespace raywalk {

// Keeps a PackedScene equal to a Scene, redoing only the costly parts that an edit touches.
class Packer {
public:
    void update(const Scene& scene);

    // Adds the tables that only the path integrator reads, from now on. Returns whether that changed anything.
    bool includePathTables();

    // The solid glass that a point lies in, as a ray's stack of media.
    [[nodiscard]] uvec2 mediaAround(vec3 point) const { return media_.mediaAround(packed_, point); }

    [[nodiscard]] const PackedScene& packed() const { return packed_; }

private:
    void packTables();
    void packPathTables();

    Scene scene_;
    PackedScene packed_;
    GeometryPacker geometry_;
    TexelStore texels_;
    LightPacker lights_;
    mutable MediumFinder media_;
    TexelKey sampledSky_;
    bool paths_ = false;
};

}  // namespace raywalk
