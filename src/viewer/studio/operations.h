#pragma once

#include <array>

#include "viewer/studio/studio.h"

namespace raywalk {

// A new shape or light goes where the camera looks, at a size that suits the distance, and is selected.
void addShapeInView(Studio& studio, Shape shape, std::string_view name);
// A box of haze around the scene.
void addFog(Studio& studio);
void addLightInView(Studio& studio, const LightSource& source);

void duplicateSelection(Studio& studio);
void deleteSelection(Studio& studio);

// Orbiting begins about what is in the middle of the picture.
void setMoveMode(Studio& studio, MoveMode mode);
void jumpTo(Studio& studio, const Camera& camera);
// Looks at the box along that direction, from just far enough to see all of it.
void frameBounds(Studio& studio, const Aabb& bounds, vec3 unitDirection);
// The whole scene, if nothing is selected.
void frameSelection(Studio& studio);

// Frames a model that was just opened in what the panel leaves, or finds what its own camera orbits.
void settleView(Studio& studio);
void lookAlongAxis(Studio& studio, AxisView view);
// With a lens, if the camera had none.
void focusOn(Studio& studio, vec3 point);
// Stands the selected object up, or lays it back.
void turnSelectionUpright(Studio& studio, bool zIsUp);

void addBookmark(Studio& studio);
void goToBookmark(Studio& studio, std::size_t index);

void addPathKey(Studio& studio);
void togglePlayback(Studio& studio);
// Stopping replaces the scene's path with the flight.
void toggleRecording(Studio& studio);

}  // namespace raywalk
