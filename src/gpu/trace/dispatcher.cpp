#include "gpu/trace/dispatcher.h"

#include <algorithm>

#include "core/stopwatch.h"
#include "render/frame_record.h"

namespace raywalk {
namespace {

// Far below any watchdog's patience, even if the next pixels turn out kFirstRayLimit times as costly.
constexpr double kSubmitSeconds = 0.04;
constexpr std::uint32_t kFirstRayLimit = 32;
constexpr std::uint32_t kMaxRayLimit = 512;
constexpr double kFirstSlots = 1 << 15;
constexpr int kListBits = 16;  // Every device's texel buffers hold that many.
constexpr std::uint32_t kMaxDispatchesPerSubmit = 256;
constexpr std::uint32_t kGroupWidth = 8;

std::size_t workBytesPerSlot(const Workload& workload) {
    return sizeof(uvec4) * (shader::kWorkHeaderRows + std::size_t(shader::kRowsPerRay) * workload.stackEntries);
}

}  // namespace

Dispatcher::Dispatcher(Device& device, Kernels& kernels)
    : device_(device),
      kernels_(kernels),
      commands_(device, "tracing"),
      work_(device, 0, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device, "the ray stacks"),
      statusOnDevice_(device, sizeof(shader::Status), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device, "the status"),
      statusOnHost_(device, sizeof(shader::Status), 0, Memory::Readback, "the status"),
      logs_(device, shader::kMaxRayLogs * sizeof(shader::RayLog), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device,
            "the ray tree"),
      pixels_(device, "the listed pixels", true, kListBits) {
    pixels_.reserve(sizeof(PixelId) << kListBits, 0);
    kernels.bindBuffer(shader::kBindWork, work_.handle());
    kernels.bindBuffer(shader::kBindStatus, statusOnDevice_.handle());
    kernels.bindBuffer(shader::kBindLogs, logs_.handle());
    kernels.bindInput(pixels_.parts()[0].get());
    forgetSpeed();
}

void Dispatcher::forgetSpeed() {
    slotsPerSecond_ = kFirstSlots / kSubmitSeconds;
}

std::size_t Dispatcher::slotsPerJob(const Workload& workload) const {
    const std::size_t bytes = std::min<std::size_t>({kernels_.maxStorageBytes(), device_.info().heapBytes / 16, 1 << 30,
                                                     std::max(work_.size(), device_.spareBytes() / 2)});
    // Grids are rounded up to whole rows of groups, which adds at most a sixteenth.
    const std::size_t fitting = bytes / workBytesPerSlot(workload) / 17 * 16;
    const auto timely = std::max<std::size_t>(std::size_t(slotsPerSecond_ * kSubmitSeconds), 4096);
    const auto group = std::size_t(kernels_.variant().groupSize);
    return std::max(std::min(fitting, timely) / group, std::size_t(1)) * group;
}

void Dispatcher::trace(const Workload& workload, Rect region, int samples, bool emptyFilm) {
    const auto groupSize = std::uint32_t(kernels_.variant().groupSize);
    const std::uint32_t groupHeight = groupSize / kGroupWidth;
    for (int y = 0; y < region.height;) {
        const auto groups = std::uint32_t(slotsPerJob(workload) / groupSize);
        const std::uint32_t columns = std::clamp(groupsFor<std::uint32_t>(region.width, kGroupWidth), 1u, groups);
        const int height = std::min(int(groups / columns * groupHeight), region.height - y);
        for (int x = 0; x < region.width; x += int(columns * kGroupWidth)) {
            const int width = std::min(int(columns * kGroupWidth), region.width - x);
            run(workload,
                {.corner = uvec2(region.x + x, region.y + y),
                 .size = uvec2(width, height),
                 .flags = emptyFilm ? shader::kJobEmptyFilm : 0,
                 .samples = std::uint32_t(samples)},
                {groupsFor<std::uint32_t>(width, kGroupWidth), groupsFor<std::uint32_t>(height, groupHeight)});
        }
        y += height;
    }
}

void Dispatcher::trace(const Workload& workload, std::span<const PixelId> pixels, int samples) {
    while (!pixels.empty()) {
        const auto some = pixels.first(std::min({pixels.size(), slotsPerJob(workload), std::size_t(1) << kListBits}));
        pixels_.write(0, std::as_bytes(some));
        run(workload, {.size = uvec2(some.size(), 1), .flags = shader::kJobListed, .samples = std::uint32_t(samples)},
            kernels_.gridForList(some.size()));
        pixels = pixels.subspan(some.size());
    }
}

RayTree Dispatcher::replay(const Workload& workload, ivec2 pixel, int sample) {
    const std::uint64_t badBefore = badSamples_;
    const double speedBefore = slotsPerSecond_;
    run(workload, {.corner = uvec2(pixel), .size = uvec2(1), .samples = 1, .replayedSample = std::uint32_t(sample)},
        {});
    badSamples_ = badBefore;
    slotsPerSecond_ = speedBefore;
    std::vector<shader::RayLog> logs(std::min(status_.logCount, shader::kMaxRayLogs));
    logs_.download(std::as_writable_bytes(std::span(logs)));
    RayTree tree = rayTreeOf(logs, status_.replayedColor);
    tree.truncated = status_.logCount > logs.size();
    return tree;
}

void Dispatcher::reserveWork(const Workload& workload, Grid grid) {
    const std::size_t bytes = workBytesPerSlot(workload) * grid.columns * grid.rows * kernels_.variant().groupSize;
    if (bytes <= work_.size()) return;
    work_ = {};  // First, or both would need room.
    work_ = Buffer(device_, std::max(bytes, std::min(bytes + bytes / 2, kernels_.maxStorageBytes())),
                   VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device, "the ray stacks");
    kernels_.bindBuffer(shader::kBindWork, work_.handle());
}

void Dispatcher::run(const Workload& workload, shader::Job job, Grid grid) {
    reserveWork(workload, grid);
    job.flags |= shader::kJobStarts;
    job.rayLimit = kFirstRayLimit;
    const double slots = double(grid.columns) * grid.rows * kernels_.variant().groupSize;
    double dispatchSeconds = slots / slotsPerSecond_;
    std::uint32_t done = 0;
    std::uint32_t stalls = 0;
    while (true) {
        // Pixels whose samples were parked fall behind, and need more dispatches than there are samples.
        const std::uint32_t expected = done < job.samples ? job.samples - done : 1 + done / 8;
        const auto timely =
            std::uint32_t(std::clamp<double>(kSubmitSeconds / dispatchSeconds, 1, kMaxDispatchesPerSubmit));
        const std::uint32_t dispatches = std::min(expected, timely);
        dispatchSeconds = std::max(submit(workload, job, grid, dispatches) / dispatches, 1e-7);
        // A small job's time is mostly overhead, so it can only show that the device is faster than thought.
        const double measured = slots / dispatchSeconds;
        if (done < job.samples && (measured > slotsPerSecond_ || dispatchSeconds > kSubmitSeconds / 4)) {
            slotsPerSecond_ = std::min(measured, 4 * slotsPerSecond_);
        }
        done += dispatches;
        if (status_.unfinished == 0) return;
        stalls = status_.unfinished == 1 ? stalls + 1 : 0;
        if (stalls > 1) {
            throw DeviceError(device_.info().name +
                                  " cuts a shader's loops short after 65,535 passes, and one ray of "
                                  "this scene needs more; a newer Mesa does not",
                              Hint::UseCpu);
        }
        if (done > 1 && dispatchSeconds < kSubmitSeconds / 2) job.rayLimit = std::min(2 * job.rayLimit, kMaxRayLimit);
        if (dispatchSeconds > 2 * kSubmitSeconds) job.rayLimit = std::max(job.rayLimit / 2, kFirstRayLimit);
    }
}

double Dispatcher::submit(const Workload& workload, shader::Job& job, Grid grid, std::uint32_t dispatches) {
    const Stopwatch clock;
    commands_.run([&](VkCommandBuffer commands) {
        // A replay's count of logs runs on from one submission to the next.
        const VkDeviceSize kept =
            shader::flagged(job.flags, shader::kJobStarts) ? 0 : offsetof(shader::Status, unfinished);
        vkCmdFillBuffer(commands, statusOnDevice_.handle(), kept, sizeof(shader::Status) - kept, 0);
        for (std::uint32_t i = 1; i <= dispatches; ++i) {
            fullBarrier(commands);
            shader::Job step = job;
            if (i == dispatches) step.flags |= shader::kJobReports;
            kernels_.dispatch(commands, workload.kernel, step, grid);
            job.flags &= ~shader::kJobStarts;
        }
        fullBarrier(commands);
        const VkBufferCopy whole{0, 0, sizeof(shader::Status)};
        vkCmdCopyBuffer(commands, statusOnDevice_.handle(), statusOnHost_.handle(), 1, &whole);
    });
    statusOnHost_.download(std::as_writable_bytes(std::span(&status_, 1)));
    addCounts();
    return clock.seconds();
}

void Dispatcher::addCounts() {
    using namespace shader;
    badSamples_ += status_.badSamples;
    for (std::size_t group = 0; group < kCounterGroups; ++group) {
        const auto counts = std::span(status_.counters).subspan(group * kCountersPerGroup);
        rays_ += {.eye = counts[kRayEye],
                  .eyeHits = counts[kCountEyeHits],
                  .reflection = counts[kRayReflection],
                  .refraction = counts[kRayRefraction],
                  .totalInternal = counts[kCountTotalInternal],
                  .shadow = counts[kRayShadow],
                  .diffuse = counts[kRayDiffuse]};
    }
}

}  // namespace raywalk
