#pragma once

#include "engine/live/tracer.h"
#include "support/vulkan.h"

namespace raywalk::test {

// Gives a Tracer the jobs that the window would, but at sizes that no clock decides.
class Flight {
public:
    Flight(Scene flown, Backends backends, Scheduler scheduler = Scheduler::Auto)
        : scene(std::move(flown)), backends_(backends), scheduler_(scheduler) {
        forget();
    }

    // The last of that many frames, each a step to the right. They are traced at `traced`, and upscaled from there.
    Image8 fly(int frames, float step, std::optional<Size> traced = {});
    // One more frame, with the scene and the camera as they are now.
    Image8 frame(std::optional<Size> traced = {});
    // The picture at rest when it has that many samples. The first call after a frame starts its film.
    Image8 rest(int samples);
    // As if no frame had come before.
    Flight& forget();

    Scene scene;
    HistoryOptions history{.denoises = true, .antialiases = true, .upscalingSeconds = 1e3};

private:
    Image8 run(const FramePlan& plan, std::uint32_t firstSample);

    ValidatedDevice device_;
    Backends backends_;
    Scheduler scheduler_;
    std::optional<Tracer> tracer_;
    std::shared_ptr<const Scene> given_;
    std::uint32_t frames_ = 0;
    int restingSamples_ = 0;
};

}  // namespace raywalk::test
