#include "flight.h"

#include "stage.h"

namespace raywalk::test {

Image8 Flight::fly(int frames, float step, std::optional<Size> traced) {
    Image8 picture;
    for (int count = 0; count < frames; ++count) {
        scene.camera = sidestepped(scene.camera, step);
        picture = frame(traced);
    }
    return picture;
}

Image8 Flight::frame(std::optional<Size> traced) {
    const Size size = traced.value_or(scene.settings.size);
    restingSamples_ = 0;
    return run({FrameKind::Moving, true, size, {0, 0, size.width, size.height}, 1, true}, ++frames_);
}

Image8 Flight::rest(int samples) {
    const Size size = scene.settings.size;
    const int before = std::exchange(restingSamples_, samples);
    return run({FrameKind::Refining, before == 0, size, {0, 0, size.width, size.height}, samples - before, true}, 0);
}

Flight& Flight::forget() {
    tracer_.emplace(device_, GpuOptions{.scheduler = scheduler_}, true);
    return *this;
}

Image8 Flight::run(const FramePlan& plan, std::uint32_t firstSample) {
    // As in the window, a frame brings its own camera and settings.
    Scene staged = scene;
    if (given_) {
        staged.camera = given_->camera;
        staged.settings = given_->settings;
    }
    if (!given_ || staged != *given_) given_ = std::make_shared<const Scene>(scene);
    const FrameParams params{.camera = scene.camera,
                             .settings = scene.settings,
                             .purpose = firstSample != 0 ? Purpose::Moving : Purpose::Plain,
                             .firstSample = firstSample};
    return tracer_
        ->run({.scene = given_,
               .backends = backends_,
               .params = params,
               .plan = plan,
               .samples = std::max(restingSamples_, 1),
               .history = history,
               .toneMaps = true})
        .picture;
}

}  // namespace raywalk::test
