#include "gpu/ray_caster.h"

#include <algorithm>

#include <fmt/core.h>

namespace raywalk {

RayCaster::RayCaster(Device& device, const PackedScene& packed, const GpuOptions& options)
    : device_(device),
      stream_(device),
      scene_(device, stream_, options),
      kernels_(device, scene_, options),
      commands_(device, "casting rays") {
    scene_.update(packed);
    stream_.finish();
    kernels_.bindScene();
    kernels_.setConstants(packed.world, {});
    key_.features = packed.features;
    key_.features.cutouts = false;  // Geometry alone.
    if (const DeviceBvh* bvh = scene_.computeBvh()) key_.stacks = bvh->stacks();
}

void RayCaster::setRays(std::span<const Segment> rays, bool anyHit) {
    const std::size_t most = device_.limits().maxTexelBufferElements / 2;
    if (rays.size() > most) {
        throw DeviceError(fmt::format("{} can list {} rays, not {}", device_.info().name, most, rays.size()));
    }
    count_ = rays.size();
    rayTexels_ = {};
    rays_ = Buffer(device_, rays.size_bytes(), VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT, Memory::Device, "the rays");
    rays_.upload(std::as_bytes(rays));
    rayTexels_ = rays_.texelView(VK_FORMAT_R32G32B32A32_UINT);
    distances_ =
        Buffer(device_, count_ * sizeof(float), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device, "the hits");
    // NaN, so that what the memory held before cannot pass for hits.
    commands_.run(
        [&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, distances_.handle(), 0, VK_WHOLE_SIZE, ~0u); });
    kernels_.bindInput(rayTexels_.get());
    kernels_.bindBuffer(shader::kBindWork, distances_.handle());
    key_.program = anyHit ? Program::AnyHits : Program::NearestHits;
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

std::vector<float> RayCaster::distances() const {
    std::vector<float> found(count_);
    distances_.download(std::as_writable_bytes(std::span(found)));
    if (std::ranges::any_of(found, [](float distance) { return distance < 0; })) {
        throw DeviceError(device_.info().name + " cut a shader's loops short; try a newer Mesa");
    }
    return found;
}

}  // namespace raywalk
