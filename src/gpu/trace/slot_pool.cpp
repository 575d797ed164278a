#include "gpu/trace/slot_pool.h"

#include "pack/kernel/integrators.h"

// A slot holds the state of one sample under way, and the pool is one buffer of them, sized to the job within a budget
// of memory. An iteration of the megakernel is one dispatch over the slots. An iteration of the wavefront restarts the
// finished slots, and then runs intersect, shade and shadow as kernels of their own. Each is dispatched indirectly from
// the queue that the kernel before it filled, so the host never reads a count. On a GPU, the last iteration is one
// kernel that takes the few samples that are left to their end.
namespace raywalk::shader {
namespace {

using Flag = uint;
using ShortFloat = uint;
using Tally = uint;
#define RW_STATE struct alignas(16)
#define RW_ROWS(Record) uint(sizeof(Record) / sizeof(uvec4))
#include "trace/path_state.h"
#include "trace/slot_layout.h"

}  // namespace
}  // namespace raywalk::shader

namespace raywalk {
namespace {

constexpr std::uint32_t kShallowEntries = 2;                      // Few samples have more rays waiting.
constexpr std::size_t kMaxSoftwareBytes = std::size_t(16) << 20;  // Its few lanes gain nothing from more.

void barrierBetweenKernels(VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
    constexpr VkPipelineStageFlags kStages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    vkCmdPipelineBarrier(commands, kStages, kStages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace

std::size_t Workload::workBytesPerSlot(std::uint32_t maxEntries) const {
    const shader::SlotLayout rows = shader::slotLayoutFor(
        kernel.features, kernel.frameFeatures, shader::usesPathTables(kernel.integrator), isWavefront(), shadowRays());
    return sizeof(uvec4) * (rows.stack + std::size_t(rows.rowsPerRay) * std::min(stackEntries, maxEntries));
}

std::size_t Workload::queueBytesPerSlot() const {
    return isWavefront() ? sizeof(std::uint32_t) * (shader::kQueueShadows + 2 * shadowRays()) : 0;
}

SlotPool::SlotPool(Device& device, Kernels& kernels, Stream& stream)
    : device_(device),
      kernels_(kernels),
      stream_(stream),
      poolBytes_(std::size_t(kernels.variant().poolMebibytes) << 20),
      // Only a pool that tuning has enlarged may take more than an eighth of the memory.
      maxBytes_(std::min<std::size_t>(
          device.isSoftware()
              ? kMaxSoftwareBytes
              : device.info().heapBytes / (kernels.variant().poolMebibytes > KernelVariant().poolMebibytes ? 2 : 8),
          kernels.maxStorageBytes())) {
    allocate(0, sizeof(shader::QueueHeader));
}

void SlotPool::allocate(std::size_t workBytes, std::size_t queueBytes) {
    work_ = {};  // First, or both would need room.
    queues_ = {};
    work_ = Buffer(device_, workBytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device, "the ray state");
    queues_ = Buffer(device_, queueBytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                     Memory::Device, "the ray queues");
    kernels_.bindBuffer(shader::kBindWork, work_.handle());
    kernels_.bindBuffer(shader::kBindQueues, queues_.handle());
}

std::uint32_t SlotPool::reserve(const Workload& workload, std::uint32_t pixels) {
    const std::size_t work = workload.workBytesPerSlot();
    const std::size_t queues = workload.queueBytesPerSlot();
    const auto fitting = [&](std::size_t bytes) {
        const std::size_t dispatchable = std::size_t(device_.limits().maxComputeWorkGroupCount[0]) *
                                         kernels_.variant().groupSize /
                                         (workload.isWavefront() ? workload.shadowRays() : 1);
        const std::size_t slots = std::min({(bytes - std::min(bytes, sizeof(shader::QueueHeader))) / (work + queues),
                                            poolBytes_ / (workload.workBytesPerSlot(kShallowEntries) + queues),
                                            dispatchable, std::size_t(1) << shader::kSlotBits});
        return std::max<std::size_t>(slots / shader::kTilePixels, 1) * shader::kTilePixels;
    };
    const auto holds = [&](std::size_t slots) {
        return slots * work <= work_.size() && sizeof(shader::QueueHeader) + slots * queues <= queues_.size();
    };
    std::size_t slots = std::min<std::size_t>(pixels, fitting(maxBytes_));
    if (holds(slots)) return std::uint32_t(slots);

    maxBytes_ = std::min<std::size_t>(maxBytes_,
                                      std::max<std::size_t>(work_.size() + queues_.size(), device_.spareBytes() / 2));
    const std::size_t roomy = std::min(std::max(slots + slots / 2, workload.filmPixels), fitting(maxBytes_));
    slots = std::min(slots, roomy);
    if (holds(slots)) return std::uint32_t(slots);
    stream_.finish();
    allocate(roomy * work, sizeof(shader::QueueHeader) + roomy * queues);
    return std::uint32_t(slots);
}

void SlotPool::record(VkCommandBuffer commands, const Workload& workload, shader::Job job, const Batch& batch) const {
    job.firstSlot = batch.firstSlot;
    job.endSlot = batch.endSlot;
    job.rayLimit = batch.rayLimit;
    job.thinQueue = batch.thinQueue;
    for (job.iteration = batch.firstIteration; job.iteration < batch.firstIteration + batch.iterations;
         ++job.iteration) {
        if (workload.isWavefront()) {
            recordWavefront(commands, workload, job, batch.endsWithTail && job.iteration == batch.completes);
            job.firstSlot = job.endSlot;
        } else {
            job.flags = job.iteration == 1 ? job.flags | shader::kJobStarts : job.flags & ~shader::kJobStarts;
            dispatchSlots(commands, workload, job);
        }
    }
}

void SlotPool::dispatchSlots(VkCommandBuffer commands, const Workload& workload, const shader::Job& job) const {
    const std::uint32_t groups = groupsFor(job.endSlot - job.firstSlot, std::uint32_t(kernels_.variant().groupSize));
    kernels_.dispatch(commands, workload.kernel, shader::kStageGenerate, job, {groups, 1});
    barrierBetweenKernels(commands);
}

void SlotPool::recordWavefront(VkCommandBuffer commands, const Workload& workload, shader::Job job, bool isTail) const {
    using namespace shader;
    const std::uint32_t parity = job.iteration & 1;
    const auto run = [&](std::uint32_t stage, std::uint32_t queue, std::uint32_t flags = 0) {
        if (!kernels_.hasStage(workload.kernel, stage)) return;
        Job own = job;
        own.flags |= flags;
        kernels_.dispatchIndirect(commands, workload.kernel, stage, own, queues_.handle(), queue * sizeof(Queue));
        barrierBetweenKernels(commands);
    };
    if (job.iteration == 1) {
        QueueHeader header{};
        std::ranges::fill(header.queues, Queue{1, 1, 1});
        vkCmdUpdateBuffer(commands, queues_.handle(), 0, sizeof(header), &header);
        fullBarrier(commands);
    } else {
        run(kStageGenerate, kQueueFinished + parity);
    }
    if (job.firstSlot < job.endSlot) {
        Job starting = job;
        starting.flags |= kJobStarts;
        dispatchSlots(commands, workload, starting);
    }
    const bool continuesLights = workload.lightSamples > workload.shadowRays();
    if (isTail) {
        run(kStageTail, kQueueRays + parity);
        if (continuesLights) run(kStageTail, kQueueLights + parity, kJobContinuesLights);
        return;
    }
    run(kStageIntersect, kQueueRays + parity);
    run(kStageContacts, kQueueRays + parity);
    run(kStageShade, kQueueRays + parity);
    run(kStageDescribe, kQueueDescriptions);
    run(kStageLight, kQueueLights + parity);
    if (continuesLights && !kernels_.hasStage(workload.kernel, kStageLight))
        run(kStageShade, kQueueLights + parity, kJobContinuesLights);
    run(kStageShadow, kQueueShadows);
    run(kStageTransmittance, kQueueTransmittance);
}

}  // namespace raywalk
