#pragma once

#include <array>
#include <string_view>

#include "scene/scene.h"

namespace raywalk {

// Edits keep each factor of a scale between this and its inverse, so that transforms stay invertible.
inline constexpr float kMaxScale = 1e9f;

// The item's own name, or its kind and number.
[[nodiscard]] std::string objectLabel(const Scene& scene, std::size_t index);
[[nodiscard]] std::string lightLabel(const Scene& scene, std::size_t index);
[[nodiscard]] std::string materialLabel(const Scene& scene, std::size_t index);

// The four functions below take an object that is inWorld().

// What an object turns and grows about, in the world: the middle of its shape.
[[nodiscard]] vec3 objectPivot(const Node& object);

// The object's own x, y and z, in the world.
[[nodiscard]] mat3 objectAxes(const Node& object);

// Turning and scaling keep the pivot in place. The axis is in the world; the factors are along the object's own axes.
[[nodiscard]] Transform turnedAboutPivot(const Node& object, vec3 unitAxis, float radians);
[[nodiscard]] Transform scaledAboutPivot(const Node& object, vec3 factors);

// Where a light is shown and dragged. A directional one has no place, so its marker lies off the middle of the
// scene, on the side that it shines from, and moving the marker turns it.
[[nodiscard]] vec3 lightMarker(const Light& light, const Aabb& sceneBounds);
void moveLightMarker(Light& light, vec3 marker, const Aabb& sceneBounds);

// An area light's level side, its other side, and the way that it shines: unit vectors, in a right-handed order.
[[nodiscard]] mat3 lightAxes(const Light& light);

// Turns the whole scene about x, with its lights and cameras: by -90 degrees, what had z up has y up.
void turnScene(Scene& scene, float degrees);

// Adding or duplicating puts an item at the end of its list, under a name that is not taken.

[[nodiscard]] std::string freeMaterialName(const Scene& scene, std::string_view wanted);
void addPlainMaterial(Scene& scene, std::string_view name);
// With a material of its own. `size` scales the shape.
void addObject(Scene& scene, Shape shape, std::string_view name, vec3 position, float size);
// With the materials of the scene that its file gives. `offset` moves it.
void addModel(Scene& scene, const Scene& file, vec3 offset);
// Aimed at `target`, and of a size that suits the distance.
void addLight(Scene& scene, const LightSource& source, vec3 position, vec3 target);
void duplicateObject(Scene& scene, std::size_t index, vec3 offset);
void duplicateLight(Scene& scene, std::size_t index, vec3 offset);
void duplicateMaterial(Scene& scene, std::size_t index);

}  // namespace raywalk
