#include <algorithm>

#include <fmt/core.h>

#include "formats/native/fields.h"
#include "formats/native/named_choice.h"
#include "formats/native/parameter_fields.h"
#include "formats/native/values.h"

namespace raywalk::native {
namespace {

// Two whole numbers, as in [1280, 720].
template <typename Two>
Codec<Two> twoNumbers(int Two::* first, int Two::* second, int min, int max) {
    return {[=](const JsonNode& node, Two& value, Reading&) {
                const std::vector<JsonNode> items = node.items();
                if (items.size() != 2) node.expected("a list of 2 whole numbers");
                value.*first = int(items[0].integer(min, max));
                value.*second = int(items[1].integer(min, max));
            },
            [=](const Two& value, Writing&) { return jsonList({value.*first, value.*second}); },
            listSchema(whole(min, max).schema, 2)};
}

Codec<RenderSettings> settingsCodec() {
    const auto size = finished(twoNumbers(&Size::width, &Size::height, 1, limits::kPictureSide),
                               [](const JsonNode& node, Size value, Reading&) {
                                   if (value.area() <= limits::kPicturePixels) return;
                                   node.fail(fmt::format("a picture of {} x {} is past the limit of {} pixels",
                                                         value.width, value.height, limits::kPicturePixels));
                               });
    const auto rows = finished(twoNumbers(&RowRange::first, &RowRange::last, 0, std::numeric_limits<int>::max() - 1),
                               [](const JsonNode& node, RowRange value, Reading&) {
                                   if (value.first > value.last) node.fail("the first row comes after the last");
                               });
    return recordOfParameters<RenderSettings>(size, optional(rows), optional(recordOfParameters<Section>().codec()))
        .codec();
}

Codec<Rules> rulesCodec() {
    constexpr int kLargest = std::numeric_limits<int>::max() / limits::kIndirectRays;
    const Record<IndirectRays> indirect{
        field("count", &IndirectRays::count, whole(0, limits::kIndirectRays), "Diffuse rays from the first hit."),
        field("numerator", &IndirectRays::numerator, whole(0, kLargest),
              "Each bounce sends count * numerator / denominator of them."),
        field("denominator", &IndirectRays::denominator, whole(1, kLargest), "See numerator."),
        field("summed", &IndirectRays::summed, flag(), "Their sum is not divided by their count."),
    };
    const Record<Rules> rules{
        field("surrounding_ior", &Rules::surroundingIor, positive(), "The index of refraction outside all objects."),
        field("nested_media", &Rules::nestedMedia, flag(), "Rays remember what they are inside."),
        field("compounding_mirrors", &Rules::compoundingMirrors, flag(),
              "Highlights and mirrors are weighted again by the mirrors before them."),
        field("critical_angle_shows_sky", &Rules::criticalAngleShowsSky, flag(),
              "Shows the sky in place of total internal reflection."),
        field("shadow_tint_once", &Rules::shadowTintOnce, flag(),
              "A sphere tints a shadow once, not at both crossings."),
        field("clamp_local_light", &Rules::clampLocalLight, flag(), "A surface's own light is capped at 1."),
        field("emitters_light", &Rules::emittersLight, flag(), "Emissive surfaces are area lights."),
        field("filter_patterns", &Rules::filtersPatterns, flag(),
              "Checkers, bricks and edges are averaged over a ray's footprint."),
        field("indirect", &Rules::indirect, indirect.codec(), "Diffuse rays of the Whitted integrator."),
    };
    return rules.codec();
}

Codec<Navigation> navigationCodec() {
    const Record<Navigation> navigation{
        field("mode", &Navigation::mode, namedChoice(kMoveModes), "How the window and the terminal start to move."),
        field("speed", &Navigation::speed, coordinate(), "Units a second; 0 follows the scene's size."),
        field("turn_speed", &Navigation::turnSpeed, coordinate(), "Radians a second, for keys."),
        field("eye_height", &Navigation::eyeHeight, coordinate(), "Of a walker; 0 follows the scene's size."),
        field("body_radius", &Navigation::bodyRadius, coordinate(), "Of a walker; 0 follows the scene's size."),
    };
    return navigation.codec();
}

Codec<CameraPath> pathCodec() {
    const Record<CameraKey> key{
        always(field("seconds", &CameraKey::seconds, coordinate(), "When the camera is here.")),
        field("eye", &CameraKey::eye, vector(), "Where it stands."),
        field("look_at", &CameraKey::lookAt, vector(), "What it looks at."),
        field("up", &CameraKey::up, vector(), "The direction that points up in the picture."),
        field("fov", &CameraKey::fovDegrees, numberCodec(Semantic::Number, parameterOf(&Camera::fovDegrees).range),
              "The field of view, in degrees."),
    };
    const auto keys =
        finished(listOf(key.codec()), [](const JsonNode& node, const std::vector<CameraKey>& list, Reading&) {
            const auto late = std::ranges::is_sorted_until(list, {}, &CameraKey::seconds);
            if (late != list.end())
                node.items()[late - list.begin()].fail("this key's \"seconds\" are before the last one's");
        });
    const Record<CameraPath> path{
        field("fps", &CameraPath::framesPerSecond, positive(), "Frames a second, for render --frames."),
        field("keys", &CameraPath::keys, keys, "In order of time."),
    };
    return path.codec();
}

}  // namespace

void addViewFields(Record<Scene>& record) {
    Codec<Camera> camera = recordOfParameters<Camera>(optional(recordOfParameters<ScreenWindow>().codec()),
                                                      optional(recordOfParameters<Distortion>().codec()))
                               .codec();
    record.add(field("camera", &Scene::camera, camera, "Without eye and look_at, it frames the scene."));
    record.add(field("render", &Scene::settings, settingsCodec(), "How the picture is made."));
    record.add(field("rules", &Scene::rules, rulesCodec(), "Where the classic ray tracers disagree about light."));
    record.add(field("unit", &Scene::unit, optional(namedChoice(kLengthUnits)),
                     "The unit of its lengths, for measuring, walking and adding models. It changes no picture."));
    record.add(field("navigation", &Scene::navigation, navigationCodec(), "How the window and the terminal move."));
    camera.schema = jsonObject({{"$ref", "#/properties/camera"}});
    const Record<Bookmark> bookmark{
        field("name", &Bookmark::name, text(), "Shown in the viewer."),
        field("camera", &Bookmark::camera, camera, "The view."),
    };
    record.add(field("bookmarks", &Scene::bookmarks, listOf(bookmark.codec()), "Saved views."));
    record.add(field("camera_path", &Scene::cameraPath, pathCodec(), "A flight through the scene."));
}

}  // namespace raywalk::native
