#include <fmt/core.h>
#include "formats/setup/defaults.h"
#include "scene/graph/edits.h"
#include "scene/sun.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/parameter_form.h"
#include "viewer/panels/widgets.h"

namespace raywalk {
namespace {

constexpr float kBrightestAmbient = 1e4f;

// Returns false for a light that has no direction to show.
bool sunDirectionFields(const Studio& studio, Form& form, Light& light) {
    if (light.direction == vec3(0)) return false;
    const vec3 towards = -glm::normalize(light.direction);
    const SunAngles before{glm::mod(glm::degrees(std::atan2(towards.x, -towards.z)), 360.0f),
                           glm::degrees(std::asin(std::clamp(towards.y, -1.0f, 1.0f)))};
    SunAngles sun = before;
    const vec3 right = cameraAxes(studio.scene().camera).right;
    Form::beginRow("Direction");
    form.endRow("Direction", sunDial("Sun dial", sun, glm::degrees(std::atan2(right.z, right.x)), scaled(52)));
    parameterFields(form, sun);
    if (sun != before) light.direction = -towardsSun(sun);
    return true;
}

void drawLightForm(Studio& studio) {
    Light light = studio.scene().lights[studio.selection.index];
    Form form(typicalLength(studio));
    ImGui::PushID(int(studio.selection.index));
    form.name("Name", light.name);
    std::vector<Named<std::size_t>> types;
    for (const LightSource& source : lightSources()) types.push_back({source.index(), "", sourceName(source)});
    if (std::size_t type = light.source.index(); form.choice("Kind", type, types)) changeType(light.source, type);
    parameterFields(form, light, [&](const Parameter<Light>& row) {
        return light.is<DirectionalLight>() && std::string_view(row.key) == "direction" &&
               sunDirectionFields(studio, form, light);
    });
    const LightSource before = light.source;
    std::visit([&](auto& source) { parameterFields(form, source); }, light.source);
    if (auto* spot = std::get_if<SpotLight>(&light.source); spot && light.source != before) {
        // The angle that is dragged pushes the other along.
        if (spot->outerDegrees == std::get<SpotLight>(before).outerDegrees)
            spot->outerDegrees = std::max(spot->outerDegrees, spot->innerDegrees);
        spot->innerDegrees = std::min(spot->outerDegrees, spot->innerDegrees);
    }
    ImGui::PopID();
    if (form.changed()) studio.document.edit(form.changed()).lights.set(studio.selection.index, std::move(light));
}

void sunFields(Form& form, Sky& sky) {
    if (bool dated = sky.when.has_value(); form.flag("By the clock", dated)) {
        sky.sun = sunOf(sky);
        sky.when = dated ? std::optional(PlaceAndTime{}) : std::nullopt;
    }
    tooltip("Puts the sun where it is at a place, a date and an hour.");
    if (!sky.when) return parameterFields(form, sky.sun);
    PlaceAndTime& when = *sky.when;
    parameterFields(form, when, [&](const Parameter<PlaceAndTime>& row) {
        if (std::string_view(row.key) != "utc_offset") return false;
        if (float offset = when.utcOffset.value_or(std::round(when.longitude / 15)); numberField(form, row, offset))
            when.utcOffset = std::round(4 * offset) / 4;
        return true;
    });
    when.day = std::min(when.day, daysInMonth(when.month));
    wrappedText(fmt::format("The sun is at {:.0f}°, and {:.0f}° high. Sky rotation turns north.", sunOf(sky).azimuth,
                            sunOf(sky).elevation));
}

void skyTypeField(Studio& studio, Form& form, const Parameter<Sky>& row, Sky& sky) {
    const SkyKind before = sky.kind;
    const bool chosen = parameterField(form, row, sky);
    if (sky.kind == SkyKind::Image && sky.image) {
        const float width = ImGui::GetContentRegionAvail().x;
        const ImVec2 size(std::round(0.3f * width), std::round(0.15f * width));
        drawThumbnail(studio, "sky", sky.image, ImGui::GetCursorScreenPos(), size);
        ImGui::Dummy(size);
        ImGui::SameLine(formLabelWidth() + ImGui::GetStyle().WindowPadding.x);
        ImGui::BeginGroup();
        wrappedText(sky.image->file.filename().string(), palette::kText);
        if (toggleButton("Choose another...", false, -FLT_MIN)) studio.dialog = Dialog::ChooseSky;
        ImGui::EndGroup();
    }
    if (sky.kind == SkyKind::Image && !sky.image) studio.dialog = Dialog::ChooseSky;
    // An image and a skyline are made of data that only a file can give.
    if ((sky.kind == SkyKind::Image && !sky.image) || (sky.kind == SkyKind::Skyline && sky.skyline.empty()))
        sky.kind = before;
    if (chosen && sky.hasSun()) sky.intensity = 1;
    if (chosen && sky.kind == SkyKind::Daylight) sky.ground = kMeadow;
    if (chosen && sky.isEnvironmentMap()) sky.ambient.reset();
}

void skyFields(Studio& studio, Form& form, Sky& sky) {
    parameterFields(form, sky, [&](const Parameter<Sky>& row) {
        const std::string_view key = row.key;
        if (key == "type") {
            skyTypeField(studio, form, row, sky);
        } else if (key == "sun") {
            sunFields(form, sky);
        } else if (key == "ambient") {
            return true;  // It is among the folded fields.
        } else {
            return false;
        }
        return true;
    });
}

void fogFields(Form& form, std::optional<Fog>& fog, float sceneSize) {
    if (bool foggy = fog.has_value(); form.flag("Distance fog", foggy))
        fog = foggy ? std::optional(Fog{.farDistance = 2 * sceneSize}) : std::nullopt;
    tooltip("Fades things by their distance. For beams of light, choose Add > Fog.");
    if (!fog) return;
    form.color("Fog colour", fog->color);
    if (form.length("Fog from", fog->nearDistance, 0))
        fog->nearDistance = std::min(fog->nearDistance, 0.999f * fog->farDistance);
    form.length("Fog to", fog->farDistance, 1.001f * fog->nearDistance + 1e-6f);
    form.slider("Thickest", fog->farAmount, 0, 1);
}

void drawExposureForm(Studio& studio) {
    RenderSettings settings = studio.scene().settings;
    Form form;
    parameterField(form, parameterOf(&RenderSettings::exposureStops), settings);
    parameterField(form, parameterOf(&RenderSettings::whiteBalanceKelvin), settings);
    if (form.changed()) studio.document.edit(form.changed()).settings = settings;
}

void drawSurroundingsForm(Studio& studio) {
    Sky sky = studio.scene().sky;
    vec3 ambient = studio.scene().ambient;
    std::optional<Fog> fog = studio.scene().fog;
    Form form(typicalLength(studio));
    heading("Surroundings");
    skyFields(studio, form, sky);
    if (fold("Ambient light and fog")) {
        const Parameter<Sky>& row = parameterOf(&Sky::ambient);
        if (float fraction = sky.ambientFraction(); numberField(form, row, fraction)) sky.ambient = fraction;
        tooltip(row.description);
        form.color("Ambient light", ambient, kBrightestAmbient);
        tooltip("Light that reaches everything, from no direction.");
        fogFields(form, fog, typicalLength(studio));
    }
    if (!form.changed()) return;
    Scene& scene = studio.document.edit(form.changed());
    if (sky.hasSun() && !scene.sky.hasSun()) {
        useSunnySky(scene, sky.kind, sky.sun, sky.when);
        if (scene.settings.background == Background::Color) scene.settings.background = Background::Sky;
        studio.select({});
    }
    scene.sky = std::move(sky);
    scene.ambient = ambient;
    scene.fog = fog;
}

}  // namespace

void drawLightsTab(Studio& studio) {
    const Scene& scene = studio.scene();
    const auto selected = studio.selection.isLight() ? std::optional(studio.selection.index) : std::nullopt;
    drawExposureForm(studio);
    heading("Lamps");
    const auto label = [&](std::size_t index) { return lightLabel(scene, index); };
    const auto clicked =
        scene.lights.empty() ? std::nullopt : longList("##lights", scene.lights.size(), 4, selected, label);
    if (clicked) studio.select({Selection::Kind::Light, *clicked});
    listButtons(studio, studio.selection.isLight(), drawLightChoices);
    ImGui::SameLine();
    if (toggleButton("Markers", studio.view.lightMarkers)) studio.view.lightMarkers = !studio.view.lightMarkers;
    tooltip("Shows each lamp in the picture, where it can be dragged.");
    if (studio.selection.isLight()) drawLightForm(studio);
    drawSurroundingsForm(studio);
}

}  // namespace raywalk
