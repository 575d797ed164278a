#include "gpu/trace/dispatcher.h"

#include <utility>

#include "render/frame_record.h"

namespace raywalk {
namespace {

constexpr std::size_t kStatusRing = 32;
constexpr std::size_t kMaxListed = 1 << 23;
constexpr std::uint32_t kListBandPixels = 1024;

std::size_t statusBytes(const Workload& workload) {
    return workload.kernel.frameFeatures.counts ? sizeof(shader::Status) : offsetof(shader::Status, counters);
}

}  // namespace

struct Dispatcher::RunningJob {
    Workload workload;
    shader::Job record;
    JobShape shape;
    std::uint32_t slotsUsed = 0;
    // What the device has reported.
    std::uint32_t completed = 0;
    std::uint32_t busy = 0;
    std::uint32_t advanced = 0;
    bool overran = false;
    double seconds = 0;

    [[nodiscard]] bool finished() const { return busy < completed; }
    [[nodiscard]] bool stalled() const { return overran || (!finished() && advanced + 2 <= completed); }
};

Dispatcher::Dispatcher(Device& device, Kernels& kernels, Stream& stream)
    : device_(device),
      kernels_(kernels),
      stream_(stream),
      pool_(device, kernels, stream),
      statusOnDevice_(device, sizeof(shader::Status), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device, "the status"),
      statusOnHost_(device, kStatusRing * sizeof(shader::Status), 0, Memory::Readback, "the status"),
      statusTickets_(kStatusRing),
      logs_(device, shader::kMaxRayLogs * sizeof(shader::RayLog), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device,
            "the ray tree") {
    kernels.bindBuffer(shader::kBindStatus, statusOnDevice_.handle());
    kernels.bindBuffer(shader::kBindLogs, logs_.handle());
    uploadList({});
}

void Dispatcher::uploadList(std::span<const PixelId> pixels) {
    stream_.finish();
    if (pixels.size_bytes() >= list_.size()) {
        const std::size_t count = std::min<std::size_t>(std::max<std::size_t>(2 * pixels.size(), 4096),
                                                        device_.limits().maxTexelBufferElements);
        listTexels_ = {};
        list_ = Buffer(device_, count * sizeof(PixelId), VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT, Memory::Upload,
                       "the listed pixels");
        listTexels_ = list_.texelView(VK_FORMAT_R32_UINT);
        kernels_.bindInput(listTexels_.get());
    }
    list_.upload(std::as_bytes(pixels));
}

bool Dispatcher::trace(const Workload& workload, const TraceRequest& request) {
    shader::Job job{.flags = request.emptyFilm ? shader::kJobEmptyFilm : 0, .samples = std::uint32_t(request.samples)};
    if (request.pixels.empty()) {
        settle();
        job.corner = {request.region.x, request.region.y};
        job.size = {request.region.width, request.region.height};
        job.bandPixels = job.size.x * shader::kTileSide;
        return run(workload, job, {request.region, request.wholeFilm}, request);
    }
    job.flags |= shader::kJobListed;
    const std::size_t limit = std::min<std::size_t>(kMaxListed, device_.limits().maxTexelBufferElements - 1);
    for (std::span<const PixelId> left = request.pixels; !left.empty(); left = left.subspan(job.size.x)) {
        settle();
        job.size = {std::min(left.size(), limit), 1};
        uploadList(left.first(job.size.x));
        job.bandPixels = kListBandPixels;
        if (!run(workload, job, {}, request)) return false;
    }
    return true;
}

bool Dispatcher::run(const Workload& workload, shader::Job job, const JobShape& place, const TraceRequest& request) {
    JobShape shape = place;
    shape.pixels = job.pixelCount = job.size.x * job.size.y;
    shape.samples = job.samples;
    shape.slots = job.slotCount = evenSlots(shape.pixels, pool_.reserve(workload, shape.pixels));
    shape.wavefront = workload.isWavefront();
    shape.hasTail = kernels_.hasStage(workload.kernel, shader::kStageTail);
    // Old lavapipe skips no branch, so a pass for a few parked samples costs it nearly as much as a full one.
    if (device_.isSoftware()) shape.firstRayLimit = 256;
    job.wholeBands = job.pixelCount / job.bandPixels;
    job.bandStride = shufflingStride(job.wholeBands);
    job.shadowRays = workload.shadowRays();
    job.two = 2;
    job_ = std::make_shared<RunningJob>(RunningJob{workload, job, shape});
    planner_.start(shape);
    VkCommandBuffer commands = stream_.commands();
    fullBarrier(commands);
    kernels_.recordConstants(commands);
    vkCmdFillBuffer(commands, statusOnDevice_.handle(), 0, sizeof(shader::Status), 0);

    while (!job_->finished() && !job_->stalled()) {
        const std::uint32_t predicted = planner_.predictedIterations();
        const bool endsSubmit = recordBatch(predicted);
        // The first batches add slots, which changes the prediction. But a job that has a tail must end with it.
        const bool isLast =
            planner_.plannedIterations() >= (shape.hasTail ? predicted : planner_.predictedIterations());
        if (isLast) break;
        if (!endsSubmit) continue;
        stream_.submit();
        (void)stream_.commands();  // Takes in the results of the one before.
        if (request.keepGoing &&
            !request.keepGoing(double(planner_.plannedIterations()) / planner_.predictedIterations())) {
            job_.reset();
            return false;
        }
    }
    return true;
}

bool Dispatcher::recordBatch(std::uint32_t lastIteration) {
    const std::size_t place = statusCount_++ % kStatusRing;
    stream_.wait(statusTickets_[place]);
    const Batch batch = planner_.next(lastIteration);
    job_->slotsUsed = job_->shape.wavefront ? batch.endSlot : job_->shape.slots;
    const auto record = [&](VkCommandBuffer commands) {
        pool_.record(commands, job_->workload, job_->record, batch);
        fullBarrier(commands);
        const VkBufferCopy copy{0, place * sizeof(shader::Status), statusBytes(job_->workload)};
        vkCmdCopyBuffer(commands, statusOnDevice_.handle(), statusOnHost_.handle(), 1, &copy);
        fullBarrier(commands);
        // The counters start again for each batch. The fields before them last through the job.
        constexpr VkDeviceSize kKept = offsetof(shader::Status, badSamples);
        vkCmdFillBuffer(commands, statusOnDevice_.handle(), kKept, sizeof(shader::Status) - kKept, 0);
    };
    stream_.timed(record,
                  [this, job = job_, batch, place](double seconds) { takeStatus(*job, batch, place, seconds); });
    statusTickets_[place] = stream_.ticket();
    return batch.endsSubmit;
}

void Dispatcher::takeStatus(RunningJob& job, const Batch& batch, std::size_t place, double seconds) {
    using namespace shader;
    statusOnHost_.download(std::as_writable_bytes(std::span(&status_, 1)).first(statusBytes(job.workload)),
                           place * sizeof(Status));
    deviceSeconds_ += seconds;
    if (job.finished()) return;
    job.seconds += seconds;
    job.completed = batch.completes;
    job.busy = status_.busyIteration;
    job.advanced = status_.advancedIteration;
    job.overran = status_.overran != 0;
    if (job.workload.kernel.frameFeatures.records) return;

    planner_.measured(job.shape, batch, seconds);
    const std::uint32_t iterations = (job.shape.hasTail ? status_.thickIteration : job.busy) + 1;
    if (job.finished()) planner_.finished(job.shape, job.slotsUsed, iterations, job.seconds);
    badSamples_ += status_.badSamples;
    for (std::size_t group = 0; job.workload.kernel.frameFeatures.counts && group < kCounterGroups; ++group) {
        const auto counts = std::span(status_.counters).subspan(group * kCountersPerGroup);
        rays_ += {.eye = counts[kRayEye],
                  .eyeHits = counts[kCountEyeHits],
                  .reflection = counts[kRayReflection],
                  .refraction = counts[kRayRefraction],
                  .totalInternal = counts[kCountTotalInternal],
                  .shadow = counts[kRayShadow],
                  .diffuse = counts[kRayDiffuse]};
        traversals_ += counts[kCountTraversals];
        lanes_ += counts[kCountLanes];
        stateBytes_ += sizeof(std::uint32_t) * counts[kCountStateWords];
    }
}

bool Dispatcher::settle() {
    if (!job_) return true;
    stream_.finish();
    const bool sufficed = job_->finished();
    while (!job_->finished() && !job_->stalled()) {
        const std::uint32_t planned = planner_.plannedIterations();
        recordBatch(planned + (job_->shape.wavefront ? 8 + planned / 2 : 1 + planned / 8));
        stream_.finish();
    }
    if (std::exchange(job_, nullptr)->stalled()) {
        throw DeviceError(device_.info().name +
                              " cuts a shader's loops short after 65,535 passes, and one ray of this scene needs more; "
                              "a newer Mesa does not",
                          Hint::UseCpu);
    }
    return sufficed;
}

std::function<bool()> Dispatcher::detach() {
    return [this, job = std::exchange(job_, nullptr)] {
        if (!job || (job->finished() && !job->stalled())) return true;
        planner_.fellShort();
        return false;
    };
}

RayTree Dispatcher::replay(const Workload& workload, ivec2 pixel, int sample) {
    settle();
    const SubmitPlanner before = planner_;
    run(workload,
        {.corner = uvec2(pixel),
         .size = uvec2(1),
         .bandPixels = shader::kTileSide,
         .samples = 1,
         .replayedSample = std::uint32_t(sample)},
        {}, {});
    settle();
    planner_ = before;
    std::vector<shader::RayLog> logs(std::min(status_.logCount, shader::kMaxRayLogs));
    logs_.download(std::as_writable_bytes(std::span(logs)));
    RayTree tree = rayTreeOf(logs, status_.replayedColor);
    tree.truncated = status_.logCount > logs.size();
    return tree;
}

std::optional<double> Dispatcher::laneUse() const {
    return lanes_ > 0 ? std::optional(double(traversals_) / double(lanes_)) : std::nullopt;
}

}  // namespace raywalk
