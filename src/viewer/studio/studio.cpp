#include "viewer/studio/studio.h"

#include <algorithm>

namespace raywalk {
namespace {

constexpr double kMeterSeconds = 0.4;
constexpr double kNoticeSeconds = 4;
constexpr std::size_t kMaxNotices = 3;
constexpr int kMaxSearchedSamples = 256;
constexpr int kMinNoisySamples = 256;
constexpr int kMinOccludedSamples = 64;

}  // namespace

void Meter::add(double amount, double per) {
    amount_ += amount;
    per_ += per;
    if (per_ <= 0 || (value_ > 0 && age_.seconds() < kMeterSeconds)) return;
    value_ = amount_ / per_;
    amount_ = per_ = 0;
    age_ = {};
}

void Notices::say(std::string text) {
    std::erase_if(toasts, [&](const Toast& notice) { return notice.text == text; });
    toasts.push_back({std::move(text)});
    if (toasts.size() > kMaxNotices) toasts.pop_front();
}

bool Notices::dropExpired() {
    return std::erase_if(toasts, [](const Toast& notice) { return notice.age.seconds() > kNoticeSeconds; }) > 0;
}

bool Studio::isShipped(const std::filesystem::path& file) const {
    std::error_code missing;
    return std::ranges::any_of(
        status.shippedScenes, [&](const std::filesystem::path& shipped) { return equivalent(shipped, file, missing); });
}

vec4 Studio::cropRect(Size size) const {
    const vec2 window(size.width, size.height);
    const vec2 output(outputSize().width, outputSize().height);
    const vec2 room = window * vec2(0.96f * view.stageWidth, 0.82f) / output;
    const vec2 half = 0.5f * std::min(room.x, room.y) * output / window;
    const vec2 middle(0.5f * view.stageWidth, 0.5f);
    return {middle - half, middle + half};
}

Size Studio::stageSize() const {
    if (view.cropFrame || status.windowSize.area() == 0) return outputSize();
    return {std::max(int(view.stageWidth * float(status.windowSize.width)), 1), status.windowSize.height};
}

Camera Studio::shownCamera(Size size) const {
    Camera camera = scene().camera;
    if (view.cropFrame && view.overlay) {
        const vec4 crop = cropRect(size);
        const ScreenWindow own = cameraWindow(camera, outputSize());
        const vec2 first = -vec2(crop) / (vec2(crop.z, crop.w) - vec2(crop));
        const vec2 last = (1.0f - vec2(crop)) / (vec2(crop.z, crop.w) - vec2(crop));
        camera.window = {glm::mix(own.left, own.right, first.x), glm::mix(own.left, own.right, last.x),
                         glm::mix(own.top, own.bottom, last.y), glm::mix(own.top, own.bottom, first.y)};
        return camera;
    }
    if (!camera.window) {
        // Fixing the edges makes every reduced picture, whatever its rounding, cover the same view.
        ScreenWindow& window = camera.window.emplace(cameraWindow(camera, size));
        const float shift =
            view.besidePanel && view.overlay ? 0.5f * (1 - view.stageWidth) * (window.right - window.left) : 0;
        window.left += shift;
        window.right += shift;
        return camera;
    }
    // The window was meant for the scene's own picture. Keep its height and the shape of its pixels.
    const Size meant = scene().settings.size;
    const float widening = (float(size.width) / float(size.height)) / (float(meant.width) / float(meant.height));
    ScreenWindow& window = *camera.window;
    const float growth = 0.5f * (widening - 1) * (window.right - window.left);
    window.left -= growth;
    window.right += growth;
    return camera;
}

void Studio::followDocument() {
    if (followedRevision_ == document.revision()) return;
    followedRevision_ = document.revision();
    navigator_.setScene(scene());
    clips_.setScene(scene());
    bounds_ = sceneBounds(scene());
}

ClipPlayer& Studio::clips() {
    followDocument();
    return clips_;
}

Navigator& Studio::navigator() {
    followDocument();
    navigator_.setClipTime(clips_.clipTime());
    return navigator_;
}

Aabb Studio::bounds() {
    followDocument();
    return bounds_;
}

Aabb Studio::markerBounds() {
    if (view.tab != SideTab::Lights && !selection.isLight()) return bounds();
    const Camera camera = shownCamera(status.windowSize.area() > 0 ? status.windowSize : outputSize());
    const vec2 window(status.windowSize.width, status.windowSize.height);
    const CameraRay ray = cameraRay(camera, status.windowSize, window * vec2(0.5f * view.stageWidth, 0.5f));
    const float distance = glm::distance(camera.eye, camera.lookAt);
    const float height =
        (camera.window->top - camera.window->bottom) * (camera.projection == Projection::Parallel ? 1 : distance);
    return Aabb::around(ray.origin + distance * ray.direction, vec3(0.25f * height));
}

void Studio::startAfresh() {
    selection = {};
    alsoSelected.clear();
    measured.clear();
    renderOrder = {.quality = renderOrder.quality, .framesPerSecond = scene().cameraPath.framesPerSecond};
    if (!status.renderProgress) {
        status.renderPicture.reset();
        status.renderOutcome.clear();
        status.renderedFile.clear();
    }
    glide.reset();
    material = nextBookmark = 0;
    stopInspecting();
    player.stop();
    recorder.reset();
    navigator_ = {};
    clips_.open(scene());
}

void Studio::inspect(ivec2 pixel, bool worstSample) {
    inspected = InspectedSample{.camera = shownCamera(status.windowSize),
                                .size = status.windowSize,
                                .pixel = pixel,
                                .searchedSamples = worstSample ? std::min(status.samples, kMaxSearchedSamples) : 0};
    inspectedFrom = scene().camera;
    markedRay.reset();
}

void Studio::stopInspecting() {
    inspected.reset();
    inspection.reset();
    markedRay.reset();
}

Selection Studio::withId(Selection chosen) const {
    chosen.id = 0;
    if (chosen.isObject() && chosen.index < scene().nodes.size()) chosen.id = scene().nodes.idAt(chosen.index);
    if (chosen.isLight() && chosen.index < scene().lights.size()) chosen.id = scene().lights.idAt(chosen.index);
    return chosen;
}

void Studio::select(Selection chosen, std::span<const ObjectPart> others) {
    selection = withId(chosen);
    alsoSelected.clear();
    for (const auto& [node, entry] : others) alsoSelected.push_back(withId({Selection::Kind::Object, node, entry}));
    if (chosen.isPathKey()) return;
    const bool editsMaterial = chosen.isObject() && view.tab == SideTab::Material;
    if (chosen && !editsMaterial) view.tab = chosen.isObject() ? SideTab::Scene : SideTab::Lights;
    if (chosen.isObject()) material = scene().nodes[chosen.index].materialOfSlot(0);
}

std::vector<ObjectPart> Studio::selectedParts() const {
    if (!selection.isObject()) return {};
    std::vector<ObjectPart> parts;
    parts.reserve(alsoSelected.size() + 1);
    for (const Selection& other : alsoSelected) parts.push_back({other.index, other.entry});
    parts.push_back({selection.index, selection.entry});
    return parts;
}

void Studio::toggleSelected(ObjectPart part) {
    std::vector<ObjectPart> parts = selectedParts();
    if (std::erase(parts, part) == 0) parts.push_back(part);
    if (parts.empty()) return select({});
    select({Selection::Kind::Object, parts.back().node, parts.back().entry}, std::span(parts).first(parts.size() - 1));
}

void Studio::selectSamePlaces() {
    selection = withId(selection);
    for (Selection& other : alsoSelected) other = withId(other);
    dropStaleSelection();
}

void Studio::dropStaleSelection() {
    ItemFinder nodes(scene().nodes);
    const auto follow = [&](Selection& chosen) {
        if (chosen.isLight()) chosen.index = scene().lights.indexOf(chosen.id).value_or(SIZE_MAX);
        if (chosen.isObject()) chosen.index = nodes.indexOf(chosen.id).value_or(SIZE_MAX);
        bool exists = chosen.index < (chosen.isPathKey() ? scene().cameraPath.keys.size() : SIZE_MAX);
        if (exists && chosen.isObject()) {
            const Node& node = scene().nodes[chosen.index];
            const auto* use = std::get_if<ModelUse>(&node.shape);
            const std::size_t entries = use != nullptr ? use->model->nodes.size() + use->model->submeshes.size() : 0;
            exists = !node.isGroup() && (chosen.entry == kNoNode || chosen.entry < entries);
        }
        if (!exists) chosen = {};
    };
    follow(selection);
    std::ranges::for_each(alsoSelected, follow);
    std::erase(alsoSelected, Selection{});
    if (material >= scene().materials.size()) material = 0;
}

int restingSamples(const RenderSettings& settings) {
    const bool noisy = rowOf(kIntegrators, settings.integrator).noisy;
    return std::max(settings.samples, noisy                                      ? kMinNoisySamples
                                      : settings.occlusion > 0 || settings.floor ? kMinOccludedSamples
                                                                                 : 1);
}

}  // namespace raywalk
