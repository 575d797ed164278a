#include "gpu/ray_caster.h"

#include <algorithm>

#include <fmt/core.h>

namespace raywalk {

RayCaster::RayCaster(Device& device, const PackedScene& packed, const GpuOptions& options)
    : device_(device),
      expectsMoves_(options.expectsMoves),
      stream_(device),
      scene_(device, stream_, options),
      kernels_(device, scene_, options),
      commands_(device, "casting rays") {
    update(packed);
}

void RayCaster::update(const PackedScene& packed) {
    scene_.update(packed);
    stream_.finish();
    kernels_.bindScene();
    kernels_.setConstants(packed.world, {});
    key_.features = packed.features;
    key_.features.cutouts = false;  // Geometry alone.
    if (const DeviceBvh* bvh = scene_.computeBvh()) key_.stacks = bvh->stacks();
    // Instances slow the traversal, so it does without them until the first is seen.
    hasSeenInstances_ |= packed.features.instances;
    if (expectsMoves_ && hasSeenInstances_) allowForMoves(key_, scene_);
}

void RayCaster::setRays(std::span<const Segment> rays, Program program) {
    const std::size_t largest = kernels_.storesRays() ? kernels_.maxStorageBytes() / sizeof(Segment)
                                                      : device_.limits().maxTexelBufferElements / 2;
    if (rays.size() > largest) {
        throw DeviceError(fmt::format("{} can list {} rays, not {}", device_.info().name, largest, rays.size()));
    }
    count_ = rays.size();
    if (rays.size_bytes() > rays_.size()) {
        rayTexels_ = {};
        rays_ = Buffer(device_, rays.size_bytes(),
                       VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device,
                       "the rays");
        if (kernels_.storesRays()) {
            kernels_.bindBuffer(shader::kBindQueues, rays_.handle());
        } else {
            rayTexels_ = rays_.texelView(VK_FORMAT_R32G32B32A32_UINT);
            kernels_.bindInput(rayTexels_.get());
        }
    }
    rays_.upload(std::as_bytes(rays));
    const bool describes = program == Program::DescribedHits;
    if (const std::size_t bytes = count_ * (describes ? sizeof(shader::HitRecord) : sizeof(float));
        bytes > results_.size()) {
        results_ = Buffer(device_, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device, "the hits");
        kernels_.bindBuffer(shader::kBindWork, results_.handle());
    }
    // NaN, so that what the memory held before cannot pass for hits in a benchmark.
    if (!describes)
        commands_.run(
            [&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, results_.handle(), 0, VK_WHOLE_SIZE, ~0u); });
    key_.program = program;
    kernels_.compile(key_);
}

void RayCaster::cast(int times) {
    const auto groups = std::uint32_t(groupsFor(count_, kernels_.variant().groupSize));
    const std::uint32_t columns = std::max(groups / 4096, 1u) * (groups > 256 ? 16 : 1);
    const std::uint32_t rows = groupsFor(groups, columns);
    const shader::Job job{
        .size = uvec2(count_, 1), .bandStride = device_.isSoftware() ? shufflingStride(rows) : 1, .two = 2};
    commands_.run([&](VkCommandBuffer commands) {
        kernels_.recordConstants(commands);
        for (int i = 0; i < times; ++i) {
            fullBarrier(commands);
            kernels_.dispatch(commands, key_, 0, job, {columns, rows});
        }
    });
}

void RayCaster::requireWholeSearch(bool cutShort) const {
    if (cutShort) throw DeviceError(device_.info().name + " cut a shader's loops short; try a newer Mesa");
}

std::vector<float> RayCaster::distances() const {
    std::vector<float> found(count_);
    results_.download(std::as_writable_bytes(std::span(found)));
    requireWholeSearch(std::ranges::any_of(found, [](float distance) { return distance < 0; }));
    return found;
}

std::span<const shader::HitRecord> RayCaster::hits() {
    hits_.resize(count_);
    results_.download(std::as_writable_bytes(std::span(hits_)));
    requireWholeSearch(std::ranges::any_of(hits_, [](const shader::HitRecord& hit) { return hit.distance < 0; }));
    return hits_;
}

}  // namespace raywalk
