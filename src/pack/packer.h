#pragma once

#include <functional>

#include "pack/geometry/geometry_packer.h"
#include "pack/geometry/motion_tracker.h"
#include "pack/lights/casters.h"
#include "pack/lights/lights.h"
#include "pack/materials/glass_bodies.h"
#include "pack/materials/medium_finder.h"
#include "pack/materials/texel_store.h"
#include "pack/scene_expander.h"
#include "pack/sky/sky_sun.h"
#include "scene/scene.h"

namespace raywalk {

// The table of shaders/lights/guide.h.
struct Guide {
    std::vector<shader::GuideRow> rows;
    float unit = 0;
};

// Keeps a PackedScene equal to a Scene, redoing only the costly parts that an edit touches.
class Packer {
public:
    explicit Packer(Posing posing = Posing::OnHost) : geometry_(posing) {}

    // At the moment of the last pose(), or else at its own.
    void update(const Scene& scene);
    // Returns whether that may have changed anything.
    bool pose(ClipTime clipTime);
    // Whether to keep the table of motion from one pose to the next. Returns whether that changed anything.
    bool trackMotion(bool wanted);

    // Adds the tables that only the path integrator reads, from now on. Returns whether that changed anything.
    bool includePathTables();

    // It lasts until the scene is packed again. Returns whether that changed anything.
    bool setGuide(Guide guide);

    // Makes room for that many maps of shaders/caustics/photon_map.h, all empty. They last until the scene is packed
    // again.
    void clearPhotonMaps(std::uint32_t count);
    // `append` adds the map's cells to the table.
    void addPhotonMap(std::uint32_t index,
                      const std::function<shader::PhotonMap(std::vector<shader::PhotonCell>&)>& append);

    // The solid glass that a point lies in, as a ray's stack of media.
    [[nodiscard]] uvec2 mediaAround(vec3 point) const { return media_.mediaAround(packed_, point); }

    [[nodiscard]] const PackedScene& packed() const { return packed_; }

private:
    void packPosed();
    void poseWhatTheHostReads();
    void packTables();
    void packPathTables();

    Scene rest_;
    std::optional<ClipTime> clipTime_;
    Scene scene_;  // Posed and expanded.
    SceneExpander expander_;
    std::optional<float> floorHeight_;  // It stays while a clip plays.
    std::optional<MotionTracker> motion_;
    PackedScene packed_;
    GeometryPacker geometry_;
    TexelStore texels_;
    LightPacker lights_;
    GlassBodies bodies_;
    CasterFinder casters_;
    mutable MediumFinder media_;
    TexelKey sampledSky_;
    float evenSkyFraction_ = 1;
    std::optional<TexelKey> searchedSky_;
    std::optional<SkySun> sun_;
    bool paths_ = false;
};

}  // namespace raywalk
