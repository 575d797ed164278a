// Whole renders on a device that is only a map of costs and a clock.

#include "gpu/trace/submit_planner.h"

#include <deque>

#include "gpu/trace/kernels.h"
#include "gpu/vulkan/timestamps.h"
#include "render/step_sizer.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

constexpr Size kPicture{1920, 1080};

struct FakeDevice {
    double skyRate;  // Samples a second.
    double geometryRate;
    double skyWeight;  // Of the rows, from the top.
    bool wavefront;

    SubmitPlanner planner;
    double clock = 0;
    double longestSubmit = 0;
    int submits = 0;

    // In the shader's order, where every sample takes one iteration.
    [[nodiscard]] double secondsOf(const JobShape& shape, std::size_t first, std::size_t count) const {
        const std::uint32_t rows = shape.region->height / 8;
        const std::size_t rowPixels = shape.pixels / rows;
        double seconds = 0;
        for (std::size_t at = first, end = std::min<std::size_t>(first + count, shape.pixels); at < end;) {
            const std::size_t taken = std::min(end - at, rowPixels - at % rowPixels);
            const std::size_t y = shape.region->y + 8 * (at / rowPixels * shufflingStride(rows) % rows);
            seconds += double(taken) / (double(y) < skyWeight * kPicture.height ? skyRate : geometryRate);
            at += taken;
        }
        return seconds;
    }

    void trace(Rect region, std::uint32_t samples) {
        const auto pixels = std::uint32_t(region.width * region.height);
        const JobShape shape{region,  region.height == kPicture.height, pixels,
                             samples, evenSlots(pixels, 1u << 20),      wavefront};
        planner.start(shape);
        struct Run {
            std::size_t first, count;
            std::uint32_t left;
        };
        std::vector<Run> runs;  // The wavefront's slots, by when they were added.
        std::size_t nextPixel = 0;
        std::deque<std::pair<Batch, double>> inFlight;
        const double start = clock;
        double submit = 0;
        for (bool busy = true; busy;) {
            const Batch batch = planner.next(wavefront ? UINT32_MAX : samples * groupsFor(pixels, shape.slots));
            const std::size_t slots = batch.endSlot - batch.firstSlot;
            if (wavefront && slots > 0) runs.push_back({0, slots, 0});
            double seconds = 1e-4;
            for (std::uint32_t i = batch.firstIteration - 1; i < batch.firstIteration - 1 + batch.iterations; ++i) {
                if (!wavefront)
                    seconds += secondsOf(shape, std::size_t(i / samples) * shape.slots + batch.firstSlot, slots);
                for (Run& run : runs) {
                    if (run.left == 0) run = {std::exchange(nextPixel, nextPixel + run.count), run.count, samples};
                    seconds += secondsOf(shape, run.first, run.count);
                    --run.left;
                }
            }
            busy = wavefront
                       ? nextPixel < pixels || std::ranges::any_of(
                                                   runs, [&](Run run) { return run.left > 0 && run.first < pixels; })
                       : batch.completes < samples * groupsFor(pixels, shape.slots);
            clock += seconds;
            longestSubmit = std::max(longestSubmit, submit += seconds);
            if (batch.endsSubmit || !busy) {
                submit = 0;
                ++submits;
            }
            // The host hears of a submit only after it has made the next.
            for (inFlight.emplace_back(batch, seconds); inFlight.size() > (busy ? 1 : 0); inFlight.pop_front()) {
                planner.measured(shape, inFlight.front().first, inFlight.front().second);
            }
        }
        planner.finished(shape, shape.slots, planner.plannedIterations(), clock - start);
    }

    // In bands from the top, as render/schedule.cpp does.
    void render(int samples) {
        StepSizer steps;
        for (int done = 0; done < samples;) {
            const int pass =
                steps.samplesAPass(double(kPicture.area()), std::min({std::max(1, 3 * done), 64, samples - done}));
            for (int row = 0; row < kPicture.height;) {
                const int wanted = int(std::min(steps.samples() / (kPicture.width * pass), 1e6)) / 8 * 8;
                const int rows = std::clamp(wanted, 8, kPicture.height - row);
                const double before = clock;
                trace({0, row, kPicture.width, rows}, pass);
                steps.record(double(rows) * kPicture.width * pass, clock - before);
                row += rows;
            }
            done += pass;
        }
    }
};

}  // namespace

TEST_CASE("no submit runs past a tenth of a second when sky lies above geometry") {
    const auto [sky, geometry] =
        GENERATE(std::pair(300e6, 3e6), std::pair(500e6, 10e6), std::pair(1e9, 25e6), std::pair(6e9, 200e6));
    const double skyWeight = 0.05 * GENERATE(range(0, 20));
    FakeDevice device{sky, geometry, skyWeight, GENERATE(false, true)};
    device.render(128);
    CAPTURE(sky, skyWeight, device.wavefront);
    CHECK(device.longestSubmit < 0.11);
    // Nor is that bought with a crowd of tiny ones: their overhead stays under 5 %.
    CHECK(1e-4 * device.submits < 0.05 * device.clock);
}

TEST_CASE("a job ends with a tail, at the iteration in which the last one's queue grew thin") {
    const JobShape shape{.region = Rect{0, 0, 64, 32},
                         .wholeFilm = true,
                         .pixels = 2048,
                         .samples = 1,
                         .slots = 2048,
                         .wavefront = true,
                         .hasTail = true};
    SubmitPlanner planner;
    planner.finished(shape, shape.slots, 5, 1e-3);
    planner.start(shape);
    CHECK(planner.predictedIterations() == 6);
    Batch batch;
    while (batch.completes < 6) {
        CHECK_FALSE(batch.endsWithTail);
        batch = planner.next(6);
    }
    CHECK(batch.endsWithTail);
}

TEST_CASE("timestamps that are equal, zero or too far apart give way to the host's clock") {
    const HostTiming host{.elapsedSeconds = 0.05, .waitedSeconds = 0.02};
    const auto seconds = [&](std::uint64_t start, std::uint64_t end) {
        return secondsBetween(start, end, 0xffff'ffff, 10, host);
    };
    CHECK(seconds(5, 1'000'005) == Approx(0.01));
    CHECK(seconds(0xffff'ffff, 999'999) == Approx(0.01));
    for (const auto& [start, end] :
         {std::pair(7, 7), std::pair(0, 0), std::pair(0, 900), std::pair(900, 0), std::pair(9, 8)})
        CHECK(seconds(start, end) == host.waitedSeconds);
}

TEST_CASE("a quick frame like the last is one submit") {
    FakeDevice device{1e9, 100e6, 0.3, GENERATE(false, true)};
    for (int frame = 0; frame < 3; ++frame) {
        device.submits = 0;
        device.trace({0, 0, kPicture.width, kPicture.height}, 1);
    }
    CHECK(device.submits == 1);
}

}  // namespace raywalk::test
