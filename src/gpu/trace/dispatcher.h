#pragma once

#include "gpu/trace/kernels.h"

namespace raywalk {

// The shader to run, and the most rays that one sample may have waiting.
struct Workload {
    ShaderKey kernel;
    std::uint32_t stackEntries = 1;
};

// Runs the trace shader in short submissions, sized by how long the last ones took.
class Dispatcher {
public:
    Dispatcher(Device& device, Kernels& kernels);

    // With `emptyFilm`, what the film holds in the region counts as no samples.
    void trace(const Workload& workload, Rect region, int samples, bool emptyFilm);
    void trace(const Workload& workload, std::span<const PixelId> pixels, int samples);
    // Needs a shader with FrameFeatures::records.
    [[nodiscard]] RayTree replay(const Workload& workload, ivec2 pixel, int sample);

    // Starts again with small submissions, after a change that may have made samples far slower.
    void forgetSpeed();

    [[nodiscard]] const RayCounts& rays() const { return rays_; }
    [[nodiscard]] std::uint64_t badSamples() const { return badSamples_; }

private:
    [[nodiscard]] std::size_t slotsPerJob(const Workload& workload) const;
    void reserveWork(const Workload& workload, Grid grid);
    void run(const Workload& workload, shader::Job job, Grid grid);
    // Returns the seconds taken.
    double submit(const Workload& workload, shader::Job& job, Grid grid, std::uint32_t dispatches);
    void addCounts();

    Device& device_;
    Kernels& kernels_;
    Commands commands_;
    Buffer work_;
    Buffer statusOnDevice_;
    Buffer statusOnHost_;
    Buffer logs_;
    Table pixels_;
    shader::Status status_{};
    double slotsPerSecond_ = 0;
    RayCounts rays_;
    std::uint64_t badSamples_ = 0;
};

}  // namespace raywalk
