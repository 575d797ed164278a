#include "engine/scene.h"

#include <fmt/core.h>
#include <algorithm>
#include <regex>
#include <utility>

#include "core/error.h"
#include "engine/output/exposure_meter.h"
#include "formats/geometry/survey.h"
#include "formats/native/set.h"
#include "formats/setup/cameras.h"
#include "formats/setup/choices.h"
#include "formats/setup/defaults.h"
#include "formats/setup/looks.h"
#include "scene/animation/posing.h"
#include "scene/graph/edits.h"
#include "scene/graph/visibility.h"
#include "scene/sun.h"

namespace raywalk {
namespace {

void overrideSettings(RenderSettings& settings, const SceneOverrides& overrides) {
    const std::optional<Size> size = overrides.settings.find(&RenderSettings::size);
    if (size && settings.rows) {  // A strip stays the same fraction of the picture.
        const auto scaled = [&](int row) { return int(std::int64_t(row) * size->height / settings.size.height); };
        const int first = scaled(settings.rows->first);
        settings.rows = {first, std::max(first, scaled(std::min(settings.rows->last, settings.size.height) + 1) - 1)};
    }
    if (const auto samples = overrides.settings.find(&RenderSettings::samples)) fixSamples(settings, *samples);
    settings = overrides.settings.appliedTo(settings);
    if (overrides.cameraValues.find(&Camera::projection) == Projection::Panorama && !size)
        settings.size.height = std::max(settings.size.width / 2, 1);
}

// Sets all but the camera's place and projection, which wait for framing.
void overrideLens(Camera& camera, Given<Camera> given) {
    given.forget(&Camera::eye, &Camera::lookAt, &Camera::projection);
    if (const auto degrees = given.find(&Camera::fovDegrees)) setVerticalFov(camera, *degrees);
    camera = given.appliedTo(camera);
}

void chooseClipTime(Scene& scene, const SceneOverrides& overrides) {
    ClipTime& clipTime = scene.settings.clipTime;
    if (!overrides.animation.empty()) clipTime = {int(chosenIndex(overrides.animation, clipNames(scene), "animation"))};
    if (!overrides.at) return;
    if (!clipTime.clip && clipsOf(scene).empty()) throw InputError("the scene has no animation to take a moment of");
    clipTime = {clipTime.clip.value_or(0), *overrides.at};
}

void turnUpright(LoadedScene& loaded, UpAxis up) {
    // 3MF and IFC always have z up, so their loaders have turned them already.
    const bool turned = loaded.format == "3mf" || loaded.format == "ifc";
    if (turned == (up == UpAxis::Z)) return;
    if (!loaded.scene.clips.empty())
        throw InputError("a scene with animations of its own cannot be given another up axis");
    turnScene(loaded.scene, turned ? 90 : -90);
}

std::vector<ObjectPart> partsNamed(const Scene& scene, std::span<const std::string> names) {
    std::vector<ObjectPart> parts;
    for (const std::string& name : names) std::ranges::copy(partsNamed(scene, name), std::back_inserter(parts));
    return parts;
}

void overrideSun(Scene& scene, const SceneOverrides& overrides) {
    if (!overrides.sun && !overrides.when) return;
    const Sky environment = scene.sky;
    useSunnySky(scene, overrides.studio ? SkyKind::Daylight : SkyKind::Physical, overrides.sun.value_or(SunAngles{}),
                overrides.when);
    if (overrides.environment.empty()) return;
    const SunAngles sun = sunOf(std::exchange(scene.sky, environment));
    if (sun.elevation > 0)
        scene.lights.push_back({.name = "sun", .source = DirectionalLight{}, .direction = -towardsSun(sun)});
}

// Before the other overrides, which may change any of it.
void enterStudio(LoadedScene& loaded, const SceneOverrides& overrides) {
    Scene& scene = loaded.scene;
    if (!overrides.upAxis) standPrintUp(loaded);
    stageInStudio(scene.settings);
    if (!overrides.environment.empty() || overrides.sun || overrides.when) return;
    applyLook(scene, allLooks().front());
    // Lamps that came with the model may light all of it, or only a corner.
    constexpr float kBesideOwnLights = 0.7f;
    if (!scene.lights.empty()) scene.sky.intensity *= kBesideOwnLights;
    loaded.wantsLight = false;
}

void frameForOverrides(Scene& scene, const SceneOverrides& overrides) {
    overrides.studio ? frameClosely(scene) : frameScene(scene);
}

// A camera that framed the scene frames it again if an object was turned or scaled, but stays where one was only moved.
void assignAndReframe(LoadedScene& loaded, const SceneOverrides& overrides, bool wasFramed) {
    const std::vector<std::string>& assignments = overrides.assignments;
    static const std::regex reshapes(R"(objects\.[^=]*\.(rotate|quaternion|scale|matrix|parts|hidden)\b[^=]*)");
    Scene& scene = loaded.scene;
    const Camera framed = scene.camera;
    setValues(loaded, assignments);
    const bool reshaped = std::ranges::any_of(assignments, [](const std::string& assignment) {
        return std::regex_match(assignment.substr(0, std::min<std::size_t>(assignment.find('='), 1000)), reshapes);
    });
    if (!wasFramed || !reshaped || scene.camera.eye != framed.eye || scene.camera.lookAt != framed.lookAt) return;
    Camera assigned = std::exchange(scene.camera, framed);
    frameForOverrides(scene, overrides);
    assigned.eye = scene.camera.eye;
    assigned.lookAt = scene.camera.lookAt;
    if (assigned.focusDistance == framed.focusDistance) assigned.focusDistance = scene.camera.focusDistance;
    scene.camera = assigned;
}

// What the caller has said of the camera holds throughout a clip.
void freeCamera(Scene& scene, const SceneOverrides& overrides) {
    const auto isOverridden = [&](const Channel& channel) {
        const auto isKeyed = [&](const Parameter<Camera>* row) { return channel.key == row->key; };
        return channel.target == Channel::Target::Camera &&
               (!overrides.camera.empty() || overrides.view ||
                std::ranges::any_of(overrides.cameraValues.rows(), isKeyed));
    };
    for (Clip& clip : scene.clips) std::erase_if(clip.channels, isOverridden);
}

bool statesExposure(const SceneOverrides& overrides) {
    return overrides.settings.find(&RenderSettings::exposureStops) ||
           std::ranges::any_of(overrides.assignments, [](const std::string& assignment) {
               return assignment.starts_with("render") && assignment.find("exposure") != std::string::npos;
           });
}

// A point that a user gives, in the scene's coordinates or in the file's, whichever puts it nearer.
vec3 givenPoint(const LoadedScene& loaded, vec3 given) {
    const vec3 moved = glm::dvec3(given) - loaded.origin;
    return glm::length(moved) < glm::length(given) ? moved : scenePoint(loaded.scene, given);
}

}  // namespace

void exposeForOwnLights(LoadedScene& loaded) {
    Scene scene = loaded.scene;
    // Of the model formats, only glTF has a unit of light.
    if (loaded.format != "gltf" || scene.settings.autoExposure || scene.settings.overlays.headlight) return;
    // Lights that cannot make a white surface white from a tenth of the model's size away need no metering.
    const float nearby = 0.1f * glm::length(sceneBounds(scene).extent());
    float strongest = 0;
    for (const Light& light : scene.lights) {
        strongest += light.intensity * std::max({light.color.r, light.color.g, light.color.b}) /
                     (light.isPlaced() ? std::min(nearby * nearby, 1.0f) : 1);
    }
    if (!(strongest > kPi)) return;
    if (scene.camera.eye == Camera().eye && scene.camera.lookAt == Camera().lookAt) frameScene(scene);
    const float stops = loaded.scene.settings.exposureStops = stopsForOwnLights(std::move(scene));
    if (stops != 0) {
        loaded.notes.push_back(
            located({loaded.files.at(0)}, fmt::format("its lights would burn it out, so the exposure is {:g}", stops)));
    }
}

void fixSamples(RenderSettings& settings, int samples) {
    settings.samples = samples;
    settings.adaptiveThreshold.reset();
    if (settings.sampling == Sampling::Corners) settings.sampling = Sampling::Sequence;
}

LoadOptions loadOptions(const SceneOverrides& overrides) {
    return {.course = overrides.course, .modelScene = overrides.modelScene};
}

void applyOverrides(LoadedScene& loaded, const SceneOverrides& overrides) {
    Scene& scene = loaded.scene;
    const Given<Camera>& given = overrides.cameraValues;
    if (!overrides.camera.empty()) chooseCamera(loaded, overrides.camera);
    if (!overrides.variant.empty()) chooseVariant(scene, overrides.variant);
    if (overrides.studio) enterStudio(loaded, overrides);
    if (overrides.upAxis) turnUpright(loaded, *overrides.upAxis);
    if (!overrides.isolated.empty()) isolate(scene, partsNamed(scene, overrides.isolated));
    setHidden(scene, partsNamed(scene, overrides.hidden), true);
    if (given.hasAny(&Camera::eye)) scene.camera.nearClip = 0;  // It was chosen for another place.
    // Framing reads the size and the lens, so they go in first; and again last, because they beat assignments.
    overrideSettings(scene.settings, overrides);
    overrideLens(scene.camera, given);
    // Assignments may add the clip. Otherwise framing should cover it.
    if (overrides.assignments.empty() || !clipsOf(scene).empty()) chooseClipTime(scene, overrides);
    const bool frames = loaded.wantsCamera;
    if (std::exchange(loaded.wantsCamera, false)) frameForOverrides(scene, overrides);
    applyDefaults(loaded, overrides.environment);
    overrideSun(scene, overrides);
    if (!overrides.assignments.empty()) assignAndReframe(loaded, overrides, frames);
    overrideSettings(scene.settings, overrides);
    overrideLens(scene.camera, given);
    chooseClipTime(scene, overrides);
    if (scene.settings.clipTime.clip && std::size_t(*scene.settings.clipTime.clip) >= clipsOf(scene).size())
        throw InputError(fmt::format("there is no animation {}", *scene.settings.clipTime.clip));
    freeCamera(scene, overrides);
    if (overrides.view) {
        scene.camera = axisCamera(scene.camera, *overrides.view, boundsOverClip(scene, scene.settings.clipTime.clip),
                                  scene.settings.size);
    }
    if (const auto eye = given.find(&Camera::eye)) scene.camera.eye = givenPoint(loaded, *eye);
    if (const auto lookAt = given.find(&Camera::lookAt)) scene.camera.lookAt = givenPoint(loaded, *lookAt);
    if (const auto projection = given.find(&Camera::projection)) setProjection(scene.camera, *projection);
    if (overrides.moveMode) scene.navigation.mode = *overrides.moveMode;
    if (given.hasAny(&Camera::eye, &Camera::lookAt) && scene.camera.eye == scene.camera.lookAt) {
        throw InputError("the eye is at the point that it looks at", Hint::CheckCamera);
    }
    if (statesExposure(overrides)) return;
    const float stops = scene.settings.exposureStops;
    exposeForOwnLights(loaded);
    if (overrides.studio) scene.sky.intensity *= std::exp2(stops - scene.settings.exposureStops);
}

void logWarnings(const LoadedScene& loaded, const Log& log) {
    for (const std::string& note : loaded.notes) log.note(note);
    for (const std::string& warning : loaded.warnings) log.warn(warning);
}

OpenedScene openScene(const std::filesystem::path& file, const SceneOverrides& overrides, const Log& log) {
    OpenedScene opened{loadScene(file, loadOptions(overrides)), file, overrides};
    applyOverrides(opened, overrides);
    logWarnings(opened, log);
    return opened;
}

}  // namespace raywalk
