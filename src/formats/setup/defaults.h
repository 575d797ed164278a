#pragma once

#include <string_view>

#include "formats/loaded_scene.h"

namespace raywalk {

inline constexpr vec3 kMeadow(0.2f, 0.23f, 0.14f);  // The land of a daylight sky; a greener one would tint the walls.

// Places the camera so that the bounds fill the picture. Reads the picture's size and the field of view.
void frameScene(Scene& scene);

// Adds a sun, and a sky that lights the shade.
void addDaylight(Scene& scene);

// A sky of a kind that has a sun, in place of the scene's own sky and directional lights.
void useSunnySky(Scene& scene, SkyKind kind, SunAngles sun, const std::optional<PlaceAndTime>& when);

// "none", "studio" or an image file, which is added to `loaded.files`. Throws InputError if that is unreadable.
[[nodiscard]] Sky environmentSky(std::string_view environment, LoadedScene& loaded);

// Gives the scene the camera and light that its file lacks, and clears the two flags. Set the picture's size first.
// `environment` is empty, or replaces the sky and the default light: "none", "studio" or an image file.
// Throws InputError if that file is unreadable.
void applyDefaults(LoadedScene& loaded, std::string_view environment = {});

}  // namespace raywalk
