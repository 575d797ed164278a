#include "viewer/tools/ray_lines.h"

#include <algorithm>
#include "core/rotation.h"
#include "viewer/panels/theme.h"
#include "viewer/studio/views.h"

namespace raywalk {
namespace {

constexpr std::size_t kMaxDrawnRays = 1500;
constexpr std::size_t kMaxPieces = 1500;  // Each costs a ray, to learn whether the scene hides it.

// How long to draw a ray that hits nothing.
float escapeLength(Studio& studio) {
    const RayRecord& eye = studio.inspection->vulkan.rays.front();
    if (eye.hit) return 0.5f * eye.distance;
    return studio.bounds().empty() ? 1 : glm::distance(eye.origin, studio.bounds().center());
}

vec3 rayEnd(const RayRecord& ray, float escape) {
    // A ray that a medium has wholly scattered brings nothing from beyond.
    if (ray.scatteredAt && ray.weight == vec3(0)) return ray.origin + ray.direction * *ray.scatteredAt;
    return ray.origin + ray.direction * (std::isfinite(ray.distance) ? ray.distance : escape);
}

bool hiddenByScene(const SceneProbe& probe, const ViewProjection& view, vec3 point, vec2 place) {
    const CameraRay sight = view.ray(place);
    return probe.cast(sight.origin, sight.direction, 0.995f * glm::distance(sight.origin, point)).has_value();
}

struct RayStyle {
    ImU32 color = 0;
    float width = 0;
    bool dashed = false;
    int maxPieces = 1;
};

// Parts behind or inside something are faint, which shows where the ray lies in depth.
void drawRay(Canvas& canvas, const SceneProbe& probe, vec3 from, vec3 to, const RayStyle& style) {
    const ViewProjection& view = canvas.view();
    const auto ends = view.clip(from, to);
    const auto start = ends ? view.project((*ends)[0]) : std::nullopt;
    const auto end = ends ? view.project((*ends)[1]) : std::nullopt;
    if (!start || !end) return;
    const float length = glm::distance(*start, *end);
    const int pieces = std::clamp(int(length / scaled(5)), 1, style.maxPieces);
    const float depths = view.worldPerUnit((*ends)[0]) / view.worldPerUnit((*ends)[1]);
    for (int piece = 0; piece < pieces; piece += style.dashed && pieces > 8 ? 2 : 1) {
        const auto onScreen = [&](float at) { return glm::mix(*start, *end, at / float(pieces)); };
        const float fraction = (float(piece) + 0.5f) / float(pieces);
        const vec3 middle = glm::mix((*ends)[0], (*ends)[1], fraction * depths / (fraction * depths + 1 - fraction));
        const bool hidden = hiddenByScene(probe, view, middle, onScreen(float(piece) + 0.5f));
        const vec2 first = onScreen(float(piece));
        const vec2 last = onScreen(float(piece + 1));
        canvas.line(first, last, faded(palette::kRim, hidden ? 0.25f : 0.5f), style.width + 2);
        canvas.line(first, last, faded(style.color, hidden ? 0.65f : 1), style.width);
    }
    if (!style.dashed && length > scaled(40))
        canvas.arrowhead(glm::mix(*start, *end, 0.6f), *end - *start, style.color, 7 + 2 * style.width);
}

void drawTree(Studio& studio, Canvas& canvas, std::span<const RayRecord> rays, std::optional<ImU32> color) {
    rays = rays.first(std::min(rays.size(), kMaxDrawnRays));
    const float escape = escapeLength(studio);
    for (const RayRecord& ray : rays) {
        const bool shadow = ray.kind == RayKind::Shadow;
        const bool marked = studio.markedRay == ray.id;
        if (shadow && !studio.view.shadowRays && !marked) continue;
        const float weight = glm::clamp(std::max({ray.weight.r, ray.weight.g, ray.weight.b}), 0.0f, 1.0f);
        const RayStyle style{.color = color.value_or(shadow && ray.hit ? palette::kDim : rayColor(ray.kind)),
                             .width = marked   ? 5
                                      : shadow ? 1
                                               : 1 + 2 * std::sqrt(weight),
                             .dashed = shadow && !marked,
                             .maxPieces = int(kMaxPieces / rays.size())};
        const vec3 end = rayEnd(ray, escape);
        drawRay(canvas, studio.navigator().probe(), ray.origin, end, style);
        const auto place = canvas.view().project(end);
        if (place && ray.hit && !shadow) canvas.dot(*place, style.color, marked ? 5 : 3);
        const auto event =
            ray.scatteredAt ? canvas.view().project(ray.origin + *ray.scatteredAt * ray.direction) : std::nullopt;
        if (event) canvas.ring(*event, style.color, marked ? 7 : 5, 1.5f);
    }
}

}  // namespace

ImU32 rayColor(RayKind kind) {
    constexpr ImU32 kColors[] = {IM_COL32(255, 255, 255, 255), IM_COL32(88, 190, 255, 255), IM_COL32(96, 230, 150, 255),
                                 IM_COL32(255, 140, 90, 255), IM_COL32(255, 220, 100, 255)};
    return kColors[int(kind)];
}

void drawRayLines(Studio& studio, Canvas& canvas) {
    if (!studio.inspection || studio.inspection->vulkan.rays.empty()) return;
    const Inspection& inspection = *studio.inspection;
    drawTree(studio, canvas, inspection.vulkan.rays, std::nullopt);
    // From the eye, the first ray is a mere point.
    if (studio.shownCamera(inspection.of.size) == inspection.of.camera) {
        const vec2 pixels(inspection.of.size.width, inspection.of.size.height);
        canvas.ring((vec2(inspection.of.pixel) + 0.5f) / pixels * canvas.view().size(), palette::kText, 7, 1.5f);
    }
    if (!inspection.parting) return;
    const std::size_t first = inspection.parting->ray;
    const std::span<const RayRecord> reference = inspection.cpu.rays;
    drawTree(studio, canvas, reference.subspan(std::min(first, reference.size())), palette::kParting);
    const RayRecord& parted = first < reference.size()
                                  ? reference[first]
                                  : inspection.vulkan.rays[std::min(first, inspection.vulkan.rays.size() - 1)];
    if (const auto place = canvas.view().project(parted.origin)) {
        canvas.ring(*place, palette::kParting, 10, 2);
        canvas.label(*place + scaled(12), "Vulkan and the CPU part here");
    }
}

void viewRaysFromSide(Studio& studio) {
    if (!studio.inspection || studio.inspection->vulkan.rays.empty()) return;
    const auto& rays = studio.inspection->vulkan.rays;
    const RayRecord& eye = rays.front();
    const vec3 firstHit = rayEnd(eye, escapeLength(studio));
    const float reach = glm::distance(eye.origin, firstHit);
    Aabb bounds;
    bounds.add(glm::mix(eye.origin, firstHit, 0.7f));
    bounds.add(firstHit);
    for (const RayRecord& ray : rays) {
        const vec3 end = rayEnd(ray, 0);
        if (ray.hit && ray.kind != RayKind::Shadow && glm::distance(end, firstHit) < 0.5f * reach) bounds.add(end);
    }
    // Of a few places to the left and right, the one from which the first hit can be seen from farthest away.
    const vec3 up = uprightAxis(studio.inspection->of.camera);
    const vec3 middle = glm::mix(eye.origin, firstHit, 0.9f);
    vec3 best = eye.direction;
    float bestRoom = 0;
    for (const float degrees : {65.0f, -65.0f, 45.0f, -45.0f, 25.0f, -25.0f}) {
        const vec3 direction = glm::normalize(rotated(eye.direction, up, glm::radians(degrees)) - 0.15f * up);
        const auto wall = studio.navigator().probe().cast(middle, -direction, reach);
        const float room = wall ? wall->distance : reach;
        if (room <= bestRoom * 1.2f) continue;
        best = direction;
        bestRoom = room;
    }
    frameBounds(studio, bounds, best);
    Camera& camera = studio.document.camera();
    if (bestRoom < reach && glm::distance(camera.eye, middle) > 0.9f * bestRoom)
        camera.eye = middle - 0.9f * bestRoom * best;
    // The list of rays covers the lower part of the window.
    const vec3 drop = 0.12f * glm::distance(camera.eye, camera.lookAt) * cameraAxes(camera).up;
    camera.lookAt -= drop;
}

}  // namespace raywalk
