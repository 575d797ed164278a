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
    std::erase_if(passing, [&](const Passing& notice) { return notice.text == text; });
    passing.push_back({std::move(text)});
    if (passing.size() > kMaxNotices) passing.pop_front();
}

bool Notices::dropExpired() {
    return std::erase_if(passing, [](const Passing& notice) { return notice.age.seconds() > kNoticeSeconds; }) > 0;
}

Camera Studio::shownCamera(Size size) const {
    Camera camera = scene().camera;
    if (!camera.window) {
        // Fixing the edges makes every reduced picture, whatever its rounding, cover the same view.
        camera.window = cameraWindow(camera, size);
        return camera;
    }
    // The window was meant for the scene's own picture. Keep its height and the shape of its pixels.
    const Size meant = scene().settings.size;
    const float widening = (float(size.width) / float(size.height)) / (float(meant.width) / float(meant.height));
    Window& window = *camera.window;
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
    navigator_.setMoment(clips_.moment());
    return navigator_;
}

Aabb Studio::bounds() {
    followDocument();
    return bounds_;
}

void Studio::startAfresh() {
    selection = {};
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

void Studio::select(Selection chosen) {
    selection = chosen;
    const bool editsMaterial = chosen.isObject() && view.tab == SideTab::Material;
    if (chosen && !editsMaterial) view.tab = chosen.isObject() ? SideTab::Scene : SideTab::Lights;
    if (!chosen.isObject()) return;
    const Node& object = scene().nodes[chosen.index];
    const auto* use = std::get_if<ModelUse>(&object.shape);
    material = use && !use->materials.empty() ? use->materials.front() : object.material;
}

void Studio::dropStaleSelection() {
    if (selection.index >= (selection.isObject() ? scene().nodes.size() : scene().lights.size())) selection = {};
    if (selection.isObject() && scene().nodes[selection.index].isGroup()) selection = {};
    if (material >= scene().materials.size()) material = 0;
}

int restingSamples(const RenderSettings& settings) {
    const bool noisy = rowOf(kIntegrators, settings.integrator).noisy;
    return std::max(settings.samples, noisy ? kMinNoisySamples : settings.occlusion > 0 ? kMinOccludedSamples : 1);
}

}  // namespace raywalk
