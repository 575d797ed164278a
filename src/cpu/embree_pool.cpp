#include "cpu/embree_pool.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/error.h"
#include "core/hash.h"
#include "core/parallel.h"
#include "third_party/embree_shim.h"

namespace raywalk {
namespace {

std::mutex sharedPoolMutex;
std::weak_ptr<EmbreePool> sharedPool;

// A tag also holds its BLAS's number, which differs from scene to scene, and which Embree's filters do not read.
bool isSameToEmbree(const BlasBuffers& first, const BlasBuffers& second) {
    const auto seen = [](const BlasTriangle& triangle) {
        return uvec4(triangle.corners, triangle.tag & (shader::kSingleSided | shader::kNonOpaque));
    };
    return first.positions == second.positions && first.spheres == second.spheres &&
           std::ranges::equal(first.triangles, second.triangles, {}, seen, seen);
}

}  // namespace

void EmbreePool::Release::operator()(RTCDeviceTy* device) const {
    rtcReleaseDevice(device);
}

void EmbreePool::Release::operator()(RTCSceneTy* scene) const {
    rtcReleaseScene(scene);
}

std::shared_ptr<EmbreePool> EmbreePool::share() {
    auto pool = std::make_shared<EmbreePool>(true, true);
    const std::lock_guard lock(sharedPoolMutex);
    sharedPool = pool;
    return pool;
}

std::shared_ptr<EmbreePool> EmbreePool::forScene(bool watertight) {
    if (const std::lock_guard lock(sharedPoolMutex); watertight) {
        if (auto pool = sharedPool.lock()) return pool;
    }
    return std::make_shared<EmbreePool>(watertight);
}

EmbreePool::EmbreePool(bool watertight, bool isShared)
    : device_(rtcNewDevice(fmt::format("threads={}", coreCount()).c_str())),
      watertight_(watertight),
      isShared_(isShared) {
    if (!device_) throw DeviceError("Embree cannot run on this processor");
}

EmbreePool::SceneHandle EmbreePool::makeScene() const {
    SceneHandle scene(rtcNewScene(device()));
    throwIfFailed();
    if (watertight_) rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
    return scene;
}

void EmbreePool::throwIfFailed() const {
    const RTCError error = rtcGetDeviceError(device());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw DeviceError("Embree ran out of memory");
    if (error != RTC_ERROR_NONE) throw DeviceError(fmt::format("Embree failed with error {}", int(error)));
}

std::shared_ptr<EmbreePool::Mesh> EmbreePool::meshOf(const Blas& blas, std::unordered_set<const Mesh*>& taken) {
    auto mesh = std::make_shared<Mesh>();
    mesh->buffers = blas.buffers;
    if (!isShared_ || blas.posing) return mesh;  // A pose changes its buffers in place.
    const std::uint64_t key =
        hashBytes({reinterpret_cast<const char*>(&blas.bounds), sizeof(Aabb)}, blas.points.tag & shader::kNonOpaque);
    const std::lock_guard lock(mutex_);
    for (auto [entry, end] = meshes_.equal_range(key); entry != end; ++entry) {
        auto known = entry->second.lock();
        if (!known || taken.contains(known.get()) || !isSameToEmbree(*known->buffers, *blas.buffers)) continue;
        taken.insert(known.get());
        return known;
    }
    if (meshes_.size() > 2 * keptMeshes_) {
        std::erase_if(meshes_, [](const auto& entry) { return entry.second.expired(); });
        keptMeshes_ = meshes_.size();
    }
    meshes_.emplace(key, mesh);
    taken.insert(mesh.get());
    return mesh;
}

}  // namespace raywalk
