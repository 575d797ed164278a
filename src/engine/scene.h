#pragma once

#include "core/error.h"
#include "engine/callbacks.h"
#include "formats/load.h"
#include "scene/parameters/given.h"

namespace raywalk {

enum class UpAxis { Y, Z };

inline constexpr auto kUpAxes = std::to_array<Named<UpAxis>>({{UpAxis::Y, "y", "Y"}, {UpAxis::Z, "z", "Z"}});

// What a caller changes in a scene as it is opened. An empty value leaves the file's own.
struct SceneOverrides {
    GivenSettings settings;
    std::string modelScene;   // One of a glTF file's scenes, by its number from 0 or its name.
    std::string camera;       // One of a model's cameras or of a scene's bookmarks, by its number or name.
    std::string variant;      // A material variant, for every model that has it.
    std::string animation;    // One of the clips of the scene and its models, by its number from 0 or its name.
    std::optional<float> at;  // Seconds into that clip, or into the first.
    Given<Camera> cameraValues;
    std::optional<MoveMode> moveMode;
    std::string environment;               // "none", "studio" or an environment map's file.
    std::vector<std::string> assignments;  // Each is PATH=VALUE in the native form, such as lights.0.intensity=3.
    CourseOptions course;
    std::optional<UpAxis> upAxis;
    std::vector<std::string> hidden;  // The names of objects or parts.
    std::vector<std::string> isolated;
    std::optional<AxisView> view;
    std::optional<SunAngles> sun;  // It or `when` gives a physical sky; or with `environment`, only its sun.
    std::optional<PlaceAndTime> when;
    // The look with which the window opens a bare model. The other overrides beat it, and `sun` then gives daylight.
    bool studio = false;
};

// A scene that is ready to render, and what it was made from.
struct OpenedScene : LoadedScene {
    std::filesystem::path file;
    SceneOverrides overrides;
};

// Exactly so many for each pixel, in place of adaptive or corner sampling.
void fixSamples(RenderSettings& settings, int samples);

// The overrides that loadScene() has to know.
[[nodiscard]] LoadOptions loadOptions(const SceneOverrides& overrides);
// Chooses the camera, the variant and the clip, adds the camera and light that the file lacks, then applies the
// assignments, then the other overrides. Last comes exposeForOwnLights(), unless they state an exposure.
void applyOverrides(LoadedScene& loaded, const SceneOverrides& overrides);
// Lowers the exposure of a bare model that its own lights would burn out, with a note.
void exposeForOwnLights(LoadedScene& loaded);

void logWarnings(const LoadedScene& loaded, const Log& log);

// loadScene(), then applyOverrides() and logWarnings().
[[nodiscard]] OpenedScene openScene(const std::filesystem::path& file, const SceneOverrides& overrides = {},
                                    const Log& log = {});

}  // namespace raywalk
