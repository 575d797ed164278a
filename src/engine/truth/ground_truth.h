#pragma once

#include <span>

#include "image/image_file.h"
#include "render/renderer.h"

namespace raywalk {

enum class Aov { Z, Position, Normal, Albedo, ObjectId, PartId, MaterialId, Motion };

struct AovRow : Named<Aov> {
    std::array<const char*, 3> channels;  // Of an EXR file.
};

inline constexpr auto kAovs = std::to_array<AovRow>({
    {{Aov::Z, "z"}, {"Z"}},
    {{Aov::Position, "position"}, {"position.X", "position.Y", "position.Z"}},
    {{Aov::Normal, "normal"}, {"normal.X", "normal.Y", "normal.Z"}},
    {{Aov::Albedo, "albedo"}, {"albedo.R", "albedo.G", "albedo.B"}},
    {{Aov::ObjectId, "object_id"}, {"object_id"}},
    {{Aov::PartId, "part_id"}, {"part_id"}},
    {{Aov::MaterialId, "material_id"}, {"material_id"}},
    {{Aov::Motion, "motion"}, {"motion.X", "motion.Y"}},
});

// Throws an InputError that lists the known names.
[[nodiscard]] Aov aovNamed(std::string_view name);

// What motion is measured from.
struct EarlierFrame {
    Camera camera;
    ClipTime clipTime;
    // If more has changed than the time in a clip: the scene as it was, and its nodes' ids, which match them to the
    // request's.
    const Scene* scene = nullptr;
    std::span<const std::uint32_t> objectIds{};
};

// The camera's matrices, and the place of a region.
[[nodiscard]] ExrLayers exrHeaderOf(const FrameParams& params);

struct TruthRequest {
    std::span<const Aov> aovs;
    EarlierFrame earlier;
    std::span<const std::uint32_t> objectIds;     // For each node; without them, its number as an object, plus 1.
    std::span<const std::uint32_t> firstPartIds;  // See PartIds.
};

// exrHeaderOf() with the requested AOVs, of what a ray through each pixel's centre hits first, and the ids' names. The
// renderer has the scene, and its frame ends.
[[nodiscard]] ExrLayers groundTruth(Renderer& renderer, const Scene& scene, const FrameParams& params,
                                    const TruthRequest& request);

}  // namespace raywalk
