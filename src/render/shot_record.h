#pragma once

#include <span>

#include "pack/packed_scene.h"
#include "render/renderer.h"

// Between the Renderer interface and the kernels' records.
namespace raywalk {

[[nodiscard]] shader::ShotRecord recordOf(const Shot& shot);

// The kWants... bits of a shot.
[[nodiscard]] std::uint32_t wishesOf(const Shot& shot);

// Those that it asks for, and those that its count of samples needs.
[[nodiscard]] Layers layersOf(const Shot& shot);
// An empty film with the shot's size and layers.
[[nodiscard]] Film emptyFilm(const Shot& shot);

// Throws InputError unless the film has the shot's size and layers.
void requireFilmOf(const Shot& shot, const Film& film);

// The part of a region that lies on the film.
[[nodiscard]] Rect clippedTo(Rect bounds, Rect region);

// `logs` lists each ray before its shadow rays, and those before its children. Any past kMostRayLogs are dropped.
[[nodiscard]] RayTree rayTreeOf(std::span<const shader::RayLog> logs, vec3 color);

}  // namespace raywalk
