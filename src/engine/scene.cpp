#include "engine/scene.h"

#include <fmt/core.h>
#include <algorithm>

#include "core/error.h"
#include "formats/cameras.h"
#include "formats/choices.h"
#include "formats/defaults.h"
#include "formats/native/set.h"
#include "formats/survey.h"
#include "scene/posing.h"

namespace raywalk {
namespace {

template <typename Value>
void replaceIfGiven(Value& value, const std::optional<Value>& given) {
    if (given) value = *given;
}

void overrideSettings(RenderSettings& settings, const SceneOverrides& overrides) {
    if (overrides.size && settings.rows) {  // A strip stays the same share of the picture.
        const auto scaled = [&](int row) {
            return int(std::int64_t(row) * overrides.size->height / settings.size.height);
        };
        const int first = scaled(settings.rows->first);
        settings.rows = {first, std::max(first, scaled(std::min(settings.rows->last, settings.size.height) + 1) - 1)};
    }
    if (overrides.samples) {
        settings.adaptiveThreshold.reset();
        if (settings.sampling == Sampling::Corners) settings.sampling = Sampling::Sequence;
    }
    replaceIfGiven(settings.size, overrides.size);
    replaceIfGiven(settings.samples, overrides.samples);
    replaceIfGiven(settings.seed, overrides.seed);
    replaceIfGiven(settings.sampling, overrides.sampling);
    replaceIfGiven(settings.integrator, overrides.integrator);
    replaceIfGiven(settings.depth, overrides.depth);
    replaceIfGiven(settings.minWeight, overrides.minWeight);
    replaceIfGiven(settings.fireflyClamp, overrides.fireflyClamp);
    replaceIfGiven(settings.toneMap, overrides.toneMap);
    replaceIfGiven(settings.exposureStops, overrides.exposureStops);
    replaceIfGiven(settings.show, overrides.show);
    replaceIfGiven(settings.shutter, overrides.shutter);
    settings.denoise = settings.denoise || overrides.denoise;
}

void overrideLens(Camera& camera, const SceneOverrides& overrides) {
    replaceIfGiven(camera.up, overrides.up);
    if (!overrides.fovDegrees) return;
    camera.fovDegrees = *overrides.fovDegrees;
    camera.projection = Projection::Perspective;
    camera.fovAxis = Axis::Vertical;
    camera.spansPixelCenters = false;
    camera.window.reset();
    camera.aspect = 0;
}

void chooseMoment(Scene& scene, const SceneOverrides& overrides) {
    Moment& moment = scene.settings.moment;
    if (!overrides.animation.empty()) moment = {int(chosenIndex(overrides.animation, clipNames(scene), "animation"))};
    if (!overrides.at) return;
    if (!moment.clip && clipsOf(scene).empty()) throw InputError("the scene has no animation to take a moment of");
    moment = {moment.clip.value_or(0), *overrides.at};
}

// What the caller has said of the camera holds throughout a clip.
void freeCamera(Scene& scene, const SceneOverrides& overrides) {
    const auto isOverridden = [&](const Channel& channel) {
        return channel.target == Channel::Target::Camera &&
               (!overrides.camera.empty() || (overrides.eye && channel.key == "eye") ||
                (overrides.lookAt && channel.key == "look_at") || (overrides.up && channel.key == "up") ||
                (overrides.fovDegrees && channel.key == "fov"));
    };
    for (Clip& clip : scene.clips) std::erase_if(clip.channels, isOverridden);
}

}  // namespace

LoadOptions loadOptions(const SceneOverrides& overrides) {
    return {.course = overrides.course, .modelScene = overrides.modelScene};
}

void applyOverrides(LoadedScene& loaded, const SceneOverrides& overrides) {
    Scene& scene = loaded.scene;
    if (!overrides.camera.empty()) chooseCamera(loaded, overrides.camera);
    if (!overrides.variant.empty()) chooseVariant(scene, overrides.variant);
    if (overrides.eye) scene.camera.nearClip = 0;  // It was chosen for another place.
    // Framing reads the size and the lens, so they go in first; and again last, because they beat assignments.
    overrideSettings(scene.settings, overrides);
    overrideLens(scene.camera, overrides);
    // Assignments may add the clip. Otherwise framing should cover it.
    if (overrides.assignments.empty() || !clipsOf(scene).empty()) chooseMoment(scene, overrides);
    applyDefaults(loaded, overrides.environment);
    if (!overrides.assignments.empty()) setValues(loaded, overrides.assignments);
    overrideSettings(scene.settings, overrides);
    overrideLens(scene.camera, overrides);
    chooseMoment(scene, overrides);
    if (scene.settings.moment.clip && std::size_t(*scene.settings.moment.clip) >= clipsOf(scene).size())
        throw InputError(fmt::format("there is no animation {}", *scene.settings.moment.clip));
    freeCamera(scene, overrides);
    if (overrides.eye) scene.camera.eye = scenePoint(scene, *overrides.eye);
    if (overrides.lookAt) scene.camera.lookAt = scenePoint(scene, *overrides.lookAt);
    replaceIfGiven(scene.navigation.mode, overrides.moveMode);
    if ((overrides.eye || overrides.lookAt) && scene.camera.eye == scene.camera.lookAt) {
        throw InputError("the eye is at the point that it looks at", Hint::CheckCamera);
    }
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
