#pragma once

#include "viewer/studio/studio.h"

// Where new things go, and what they stand on.
namespace raywalk {

// A floor, a studio and a tone map, in metres.
[[nodiscard]] LoadedScene newScene();

// Of the highest level plane below the eye, or else of the lowest object; 0 in an empty scene.
[[nodiscard]] float floorLevel(Studio& studio);

// A shape stands on the floor in the middle of the view, beside what is there, at a round size that suits the distance.
// Each of these selects what it adds.
void addShapeInView(Studio& studio, Shape shape, std::string_view name);
// A box of haze around the scene.
void addFog(Studio& studio);
void addLightInView(Studio& studio, const LightSource& source);
// Beside what is there, standing up and in the scene's unit.
void addModelBeside(Studio& studio, LoadedScene file);

// Lowers the selection until it rests on something, or raises it out of the floor.
void dropSelectionToFloor(Studio& studio);

// Gives the parts that material of the scene's.
void assignMaterial(Studio& studio, std::span<const ObjectPart> parts, std::uint32_t material);
// The same for any material. One of the library's is first fitted to the parts' size.
void paintParts(Studio& studio, std::span<const ObjectPart> parts, const Material& material);

}  // namespace raywalk
