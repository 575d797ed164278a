#pragma once

#include <span>

#include "pack/kernel/features.h"
#include "pack/packer.h"
#include "render/renderer.h"

// Turns FrameParams into what the kernels read, and their ray logs into a RayTree.
namespace raywalk {

// The section's plane, as FrameRecord::section holds it.
[[nodiscard]] vec4 planeOf(const Section& section);

// Without the media around the eye.
[[nodiscard]] shader::FrameRecord recordOf(const FrameParams& params);
[[nodiscard]] shader::FrameRecord recordOf(const FrameParams& params, const Packer& packer);

[[nodiscard]] shader::FrameFeatures frameFeaturesOf(const FrameParams& params);

// The AOVs that the frame asks for, and any that its count of samples or its background needs.
[[nodiscard]] AovSet aovsOf(const FrameParams& params);
// An empty film with the frame's size and AOVs.
[[nodiscard]] Film emptyFilm(const FrameParams& params);

// Throws InputError unless the film has the frame's size and AOVs.
void requireFilmOf(const FrameParams& params, const Film& film);

// The part of a region that lies on the film.
[[nodiscard]] Rect clippedTo(Rect bounds, Rect region);

// `logs` lists each ray before its shadow rays, and those before its children. Any past kMaxRayLogs are dropped.
[[nodiscard]] RayTree rayTreeOf(std::span<const shader::RayLog> logs, vec3 color);

}  // namespace raywalk
