#pragma once

#include "viewer/studio/studio.h"

// Ways to put the camera somewhere.
namespace raywalk {

// The first surface in the middle of the picture, unless that is a plane's, near the horizon.
[[nodiscard]] std::optional<ProbeHit> surfaceInMiddle(Studio& studio);
// The height of the picture, in the scene's units, at that distance.
[[nodiscard]] float viewHeightAt(const Camera& camera, Size size, float distance);

// Orbiting begins about what is in the middle of the picture, and walking on the floor below the eye.
void setMoveMode(Studio& studio, MoveMode mode);
void jumpTo(Studio& studio, const Camera& camera);
void glideTo(Studio& studio, const Camera& camera);
// Call it in each frame.
void advanceGlide(Studio& studio, float seconds);

// Looks at the box along that direction, from just far enough to see all of it.
void frameBounds(Studio& studio, const Aabb& bounds, vec3 unitDirection);
// The whole scene, if nothing is selected.
void frameSelection(Studio& studio);
// Frames a model that was just opened in what the panel leaves, or finds what its own camera orbits.
void settleView(Studio& studio);

// In a parallel projection that the scene fills.
void lookAlongAxis(Studio& studio, AxisView view);
// Swings round the pivot, and keeps the lens.
void lookFrom(Studio& studio, vec3 unitDirection);
// Brings the point to the middle of the picture, and orbits it from now on.
void orbitAbout(Studio& studio, vec3 point);
// Puts a walker there, or before it if it is a wall.
void standAt(Studio& studio, const ProbeHit& surface);
// With a lens, if the camera had none.
void focusOn(Studio& studio, vec3 point);

}  // namespace raywalk
