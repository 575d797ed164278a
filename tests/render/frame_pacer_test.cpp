#include "render/frame_pacer.h"

#include <algorithm>
#include <random>

#include "render/frame_times.h"
#include "support/catch.h"

namespace raywalk {
namespace {

constexpr double kTarget = 1.0 / 30;

// A device whose frames take made-up times.
struct PacedDevice {
    double frame(bool changed) {
        plan = pacer.plan(settings, changed);
        const double pixels = double(plan.region.width) * plan.region.height * plan.samples;
        const double tracing =
            submit + perPixel * pixels * std::uniform_real_distribution(1 - noise, 1 + noise)(random);
        pacer.finish(tracing, tracing + fixed);
        return tracing + fixed;
    }

    double fly(int frames) {
        for (int count = 1; count < frames; ++count) frame(true);
        return frame(true);
    }

    double perPixel = 1e-6;
    double fixed = 0.01;
    double submit = 0.001;
    double noise = 0;
    RenderSettings settings{.size = {1280, 720}, .samples = 5};
    FramePacer pacer{30};
    FramePlan plan;
    std::mt19937 random{1};
};

TEST_CASE("moving frames settle just under the target, and then keep their size") {
    PacedDevice device{.perPixel = GENERATE(5e-8, 1e-6, 8e-6), .fixed = GENERATE(0.0, 0.018), .noise = 0.1};
    device.fly(12);
    int resizes = 0;
    FrameTimes times;
    for (int frame = 0; frame < 300; ++frame) {
        const Size before = device.plan.size;
        times.add(device.frame(true), 1);
        resizes += device.plan.size != before ? 1 : 0;
    }
    CHECK(times.percentileMs(50) <= 1000 * kTarget);
    CHECK(times.percentileMs(50) >= 750 * kTarget);
    CHECK(resizes <= 3);
}

TEST_CASE("a view that costs six times as much is answered in two frames, and its end in five") {
    PacedDevice device;
    device.fly(20);
    const int width = device.plan.size.width;
    device.perPixel *= 6;
    CHECK(device.fly(3) < 1.1 * kTarget);
    device.perPixel /= 6;
    device.fly(5);
    CHECK(device.plan.size.width > 0.85 * width);
}

TEST_CASE("a floor under the tracing's time does not shrink the picture for nothing") {
    // Tracing takes 8 ms however small the picture is, and the screen asks for 6.9.
    PacedDevice device{.perPixel = 5e-9, .fixed = 0.0005, .submit = 0.008, .noise = GENERATE(0.0, 0.1)};
    device.pacer.setTargetFps(144);
    device.fly(60);
    for (int frame = 0; frame < 200; ++frame) {
        REQUIRE(device.frame(true) < 1.5 * device.submit);
        REQUIRE(device.plan.size.width > 400);
    }
}

TEST_CASE("times that come a frame late, or are zero, still settle") {
    FramePacer pacer(30);
    const RenderSettings settings{.size = {1280, 720}};
    double earlier = 0;
    for (int frame = 0; frame < 40; ++frame) {
        const auto pixels = double(pacer.plan(settings, true).size.area());
        const double seconds = frame == 20 ? 0 : 0.002 + 2e-7 * earlier;
        if (earlier > 0) pacer.finish(seconds, seconds, earlier);
        earlier = pixels;
    }
    CHECK(0.002 + 2e-7 * earlier == Approx(0.9 * kTarget).epsilon(0.15));
}

TEST_CASE("one stall is forgotten after a frame") {
    PacedDevice device;
    device.fly(20);
    const Size before = device.pacer.plan(device.settings, true).size;
    device.pacer.finish(2, 3);
    device.fly(2);
    CHECK(device.plan.size.width > 0.85 * before.width);
}

TEST_CASE("a fast device moves at full size, and a hopeless fixed cost leaves a picture") {
    PacedDevice fast{.perPixel = 1e-9};
    fast.fly(8);
    CHECK(fast.plan.size == fast.settings.size);
    PacedDevice hopeless{.fixed = 0.05};
    hopeless.fly(50);
    CHECK(hopeless.plan.size.area() > 4000);
}

TEST_CASE("at rest, short slices give every row its samples once, and then it idles") {
    PacedDevice device{.perPixel = GENERATE(1e-9, 1e-7, 3e-6)};
    device.settings.sampling = GENERATE(Sampling::Sequence, Sampling::Corners);
    device.fly(20);
    std::vector<int> rows(filmSize(device.settings).height, 1);  // As a full-size moving frame leaves them.
    for (int frame = 0; frame < 5000 && device.plan.kind != FrameKind::Idle; ++frame) {
        REQUIRE(device.frame(false) <= kTarget);
        const FramePlan& plan = device.plan;
        if (plan.startsFrame) rows.assign(rows.size(), 0);
        for (int row = 0; row < plan.region.height; ++row) rows.at(plan.region.y + row) += plan.samples;
        if (plan.showable) REQUIRE(rows[plan.size.height - 1] > 0);
    }
    const int wanted = device.settings.sampling == Sampling::Corners ? 1 : 5;
    CHECK(device.plan.kind == FrameKind::Idle);
    CHECK(device.pacer.samples() == wanted);
    CHECK(rows == std::vector(rows.size(), wanted));
    device.frame(true);
    CHECK(device.plan.kind == FrameKind::Moving);
}

TEST_CASE("frame times give percentiles by rank") {
    FrameTimes times;
    CHECK(times.percentileMs(50) == 0);
    for (int milliseconds = 200; milliseconds >= 1; --milliseconds) times.add(milliseconds / 1000.0, 1);
    CHECK(times.count() == 200);
    CHECK(times.percentileMs(50) == Approx(100).epsilon(0.001));
    CHECK(times.percentileMs(95) == Approx(190).epsilon(0.001));
}

TEST_CASE("the median size of the moving frames ignores the few that are far off") {
    FrameTimes times;
    CHECK(times.medianPixels() == 0);
    for (const std::size_t pixels : {900, 10, 500, 400, 500, 90'000, 400}) times.add(0.01, pixels);
    CHECK(times.medianPixels() == 500);
}

}  // namespace
}  // namespace raywalk
