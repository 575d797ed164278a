#pragma once

#include <unordered_set>
#include <vector>

#include "cpu/photons/caster_surfaces.h"

namespace raywalk {

// What the eye sees of the surfaces that gather photons, from a few of its rays.
class SeenPlaces {
public:
    SeenPlaces(const PhotonTracer& tracer, const shader::FrameRecord& frame, Size size, std::uint32_t rays);

    // The distance from the eye, but no less than nearRange.
    [[nodiscard]] float rangeOf(vec3 position) const;
    [[nodiscard]] bool holds(vec3 position) const { return cells_.contains(cellOf(position, 0)); }
    // 1 in sight, and less the farther from there, which leads the aim to a small view of a large caustic.
    [[nodiscard]] double weightOf(vec3 position) const;

    vec3 eye;
    float nearRange = 1;
    float typicalRange = 1;
    float pixelAngle = 1;  // A pixel's width over rangeOf().

private:
    [[nodiscard]] std::uint32_t cellOf(vec3 position, int scale) const;
    [[nodiscard]] float cellAngleOf(int scale) const;

    float cellAngle_ = 1;
    std::unordered_set<std::uint32_t> cells_;
};

// Shares photons out among patches of the casters, by what a few trial photons of each bring to the picture.
class PhotonAim {
public:
    // The arguments must outlive it. It traces about five times `trials` photons.
    PhotonAim(const CasterSurfaces& surfaces, const PhotonTracer& tracer, const SeenPlaces& seen, std::uint32_t trials,
              std::uint32_t seed);

    // Where the photons from `begin` to `end` land, of `count` that together carry all the light.
    [[nodiscard]] std::vector<Landing> shoot(std::uint32_t begin, std::uint32_t end, std::uint32_t count,
                                             std::uint32_t seed) const;
    // How far apart that many photons typically land, over their range.
    [[nodiscard]] float spacingOf(std::uint32_t count) const;

private:
    struct Patch {
        CasterPatch place;
        double prior = 0;  // About its solid angle at the eye.
        double worth = 0;
    };

    [[nodiscard]] Patch patchOf(const CasterPatch& place) const;
    void splitWorthiest(std::size_t count, bool byPrior);
    void tryPatches(std::uint32_t photonsEach, std::uint32_t seed);
    void measureSpacing(std::uint32_t trials, std::uint32_t seed);

    const CasterSurfaces& surfaces_;
    const PhotonTracer& tracer_;
    const SeenPlaces& seen_;
    std::vector<Patch> patches_;
    std::vector<double> cdf_;
    float spacingOfOne_ = 1;
};

}  // namespace raywalk
