#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace raywalk {

struct RayCounts {
    std::uint64_t eye = 0;
    std::uint64_t eyeHits = 0;
    std::uint64_t reflection = 0;
    std::uint64_t refraction = 0;
    std::uint64_t totalInternal = 0;  // Refractions that turned out impossible; no ray was traced for them.
    std::uint64_t shadow = 0;
    std::uint64_t diffuse = 0;

    [[nodiscard]] std::uint64_t traced() const { return eye + reflection + refraction + shadow + diffuse; }
    RayCounts& operator+=(const RayCounts& more) {
        eye += more.eye;
        eyeHits += more.eyeHits;
        reflection += more.reflection;
        refraction += more.refraction;
        totalInternal += more.totalInternal;
        shadow += more.shadow;
        diffuse += more.diffuse;
        return *this;
    }
    bool operator==(const RayCounts&) const = default;
};

// Totals since the renderer was made.
struct Statistics {
    std::string backend;  // "vulkan" or "cpu".
    std::string device;
    std::string traversal;  // "compute", "hardware" or "embree".
    std::string scheduler;  // "megakernel", "wavefront" or "recursion".
    RayCounts rays;
    std::uint64_t badSamples = 0;  // NaN or infinite; each was counted as black.
    std::uint64_t uploadedBytes = 0;
    double buildSeconds = 0;
    double compileSeconds = 0;
    double traceSeconds = 0;
    // Only Vulkan fills in the members from here on.
    double deviceSeconds = 0;  // By timestamps: tracing, and what the device does with the film.
    double longestSubmitSeconds = 0;
    std::optional<double> laneUse;  // The fraction of lanes that have a ray when traversal starts, if rays are counted.
    std::uint64_t stateBytes = 0;  // Of slots and queues, that the wavefront has read and written, if rays are counted.
};

}  // namespace raywalk
