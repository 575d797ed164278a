#pragma once

#include "engine/bench/benchmark.h"
#include "engine/compare/frame_comparison.h"
#include "gpu/vulkan/device.h"

namespace raywalk {

struct SelfTestCheck {
    std::string name;
    bool passed = false;
    std::string detail;  // What was found, or the error that ended the check.
    // Of a check that draws, and passed.
    Size timedSize;
    double millionSamplesPerSecond = 0;
    std::vector<PipelineStatistics> shaders;  // That it compiled, where the driver tells.
};

// Tries a device against the CPU, on scenes that are built in.
class SelfTest {
public:
    // Throws DeviceError if there is no such device, or it lacks the traversal that is asked for.
    SelfTest(const std::string& selector, GpuOptions options);

    [[nodiscard]] const DeviceInfo& device() const { return device_.info(); }

    // Draws with each scheduler, traversal and integrator, or those that the options name, and then runs the benchmark.
    // A check that throws has failed, and the rest still run.
    void run(const std::function<void(const SelfTestCheck&)>& onCheck);

    [[nodiscard]] const std::vector<SelfTestCheck>& checks() const { return checks_; }
    [[nodiscard]] const std::vector<RayFigures>& rayFigures() const { return rayFigures_; }
    [[nodiscard]] bool passed() const;
    // Why `bench --tune` is worth running on this device, if it is.
    [[nodiscard]] std::optional<std::string> reasonToTune() const;

private:
    void checkPicture(SelfTestCheck& check, const GpuOptions& options, const MadeFrame& reference);
    void checkRays(SelfTestCheck& check, NamedScene named);

    GpuOptions options_;
    std::mutex shadersMutex_;
    std::vector<PipelineStatistics> shaders_;  // Of the check that is under way.
    Device device_;
    std::vector<SelfTestCheck> checks_;
    std::vector<RayFigures> rayFigures_;
};

}  // namespace raywalk
