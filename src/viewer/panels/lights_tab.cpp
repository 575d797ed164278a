#include "scene/edits.h"
#include "viewer/panels/form.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace raywalk {
namespace {

constexpr float kBrightestSky = 1e4f;

void drawLightForm(Studio& studio) {
    Light light = studio.scene().lights[studio.selection.index];
    Form form(typicalLength(studio));
    ImGui::PushID(int(studio.selection.index));
    heading("Light");
    form.name("Name", light.name);
    form.choice("Kind", light.kind, kLightKinds);
    form.color("Colour", light.color);
    form.amount("Intensity", light.intensity);
    const bool distant = light.kind == LightKind::Directional;
    if (!distant) form.point("Position", light.position);
    if (distant || light.kind == LightKind::Spot) form.direction("Direction", light.direction);
    if (distant) form.slider("Softness", light.softnessDegrees, 0, 45, "%.1f°");
    if (light.kind == LightKind::Spot) {
        if (form.slider("Inner angle", light.innerDegrees, 0, 90, "%.1f°"))
            light.outerDegrees = std::max(light.outerDegrees, light.innerDegrees);
        if (form.slider("Outer angle", light.outerDegrees, 0.1f, 90, "%.1f°"))
            light.innerDegrees = std::min(light.outerDegrees, light.innerDegrees);
    }
    if (light.kind == LightKind::Ball) form.length("Radius", light.radius, 0);
    if (!distant) {
        form.vector("Attenuation", light.attenuation, 0.002f, 0, limits::kCoordinate);
        form.length("Range", light.range, 0);
    }
    ImGui::PopID();
    if (form.changed()) studio.document.edit(form.changed()).lights.set(studio.selection.index, std::move(light));
}

void skyFields(Form& form, Sky& sky) {
    const SkyKind before = sky.kind;
    form.choice("Sky", sky.kind, kSkyKinds);
    // These two are made of data that only a scene file can give.
    if ((sky.kind == SkyKind::Image && !sky.image) || (sky.kind == SkyKind::Skyline && sky.skyline.empty()))
        sky.kind = before;
    const bool pictured = sky.kind == SkyKind::Image || sky.kind == SkyKind::Studio;
    if (!pictured) form.color("Sky colour", sky.color, kBrightestSky);
    if (sky.kind == SkyKind::Gradient) form.color("Horizon", sky.horizon, kBrightestSky);
    if (!pictured && sky.kind != SkyKind::Color) form.color("Ground", sky.ground, kBrightestSky);
    if (pictured) form.slider("Sky rotation", sky.rotationDegrees, -180, 180, "%.0f°");
    form.amount("Sky intensity", sky.intensity);
    form.slider("Sky as ambient", sky.ambient, 0, 1);
}

void drawSurroundingsForm(Studio& studio) {
    Sky sky = studio.scene().sky;
    vec3 ambient = studio.scene().ambient;
    std::optional<Fog> fog = studio.scene().fog;
    Form form(typicalLength(studio));
    heading("Surroundings");
    skyFields(form, sky);
    form.color("Ambient light", ambient, kBrightestSky);
    if (bool foggy = fog.has_value(); form.flag("Fog", foggy)) {
        fog = foggy ? std::optional(Fog{.farDistance = 2 * typicalLength(studio)}) : std::nullopt;
    }
    if (fog) {
        form.color("Fog colour", fog->color);
        if (form.length("Fog from", fog->nearDistance, 0))
            fog->nearDistance = std::min(fog->nearDistance, 0.999f * fog->farDistance);
        form.length("Fog to", fog->farDistance, 1.001f * fog->nearDistance + 1e-6f);
        form.slider("Thickest", fog->farAmount, 0, 1);
    }
    if (!form.changed()) return;
    Scene& scene = studio.document.edit(form.changed());
    scene.sky = std::move(sky);
    scene.ambient = ambient;
    scene.fog = fog;
}

}  // namespace

void drawLightsTab(Studio& studio) {
    const Scene& scene = studio.scene();
    const auto selected = studio.selection.isLight() ? std::optional(studio.selection.index) : std::nullopt;
    const auto clicked = longList("##lights", scene.lights.size(), 5, selected,
                                  [&](std::size_t index) { return lightLabel(scene, index); });
    if (clicked) studio.select({Selection::Kind::Light, *clicked});
    listButtons(studio, studio.selection.isLight(), drawLightChoices);
    ImGui::SameLine();
    if (toggleButton("Markers", studio.view.lightMarkers)) studio.view.lightMarkers = !studio.view.lightMarkers;
    if (studio.selection.isLight()) drawLightForm(studio);
    drawSurroundingsForm(studio);
}

}  // namespace raywalk
