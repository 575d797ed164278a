#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_set>

#include "pack/packed_scene.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace raywalk {

// An Embree device, and the BVHs of meshes on it. Picking, metering and the CPU back end each keep an EmbreeScene, as
// they run on different threads and see different states of the scene. A rigid BVH never changes, so scenes in one
// pool share it, and whichever comes first builds it.
class EmbreePool {
public:
    struct Release {
        void operator()(RTCDeviceTy* device) const;
        void operator()(RTCSceneTy* scene) const;
    };
    using SceneHandle = std::unique_ptr<RTCSceneTy, Release>;

    // One BLAS's content, and its BVH once a scene has needed that.
    struct Mesh {
        std::shared_ptr<const BlasBuffers> buffers;
        std::mutex building;
        SceneHandle bvh;
        Revision pose = 0;  // That the BVH fits. A posed mesh is never shared, and is refitted.
    };

    // For as long as the result is held, every new watertight EmbreeScene is in this pool.
    [[nodiscard]] static std::shared_ptr<EmbreePool> share();
    // The shared pool if there is one, and else a new one.
    [[nodiscard]] static std::shared_ptr<EmbreePool> forScene(bool watertight);
    explicit EmbreePool(bool watertight, bool isShared = false);

    [[nodiscard]] RTCDeviceTy* device() const { return device_.get(); }
    [[nodiscard]] SceneHandle makeScene() const;
    void throwIfFailed() const;

    // An equal mesh that another scene has, or else a new one. A scene tells its BLASes apart by their buffers, so it
    // is never given one that it has `taken` already.
    [[nodiscard]] std::shared_ptr<Mesh> meshOf(const Blas& blas, std::unordered_set<const Mesh*>& taken);

    std::atomic<std::size_t> builtBvhs = 0;

private:
    std::unique_ptr<RTCDeviceTy, Release> device_;
    bool watertight_;
    bool isShared_;
    std::mutex mutex_;
    std::multimap<std::uint64_t, std::weak_ptr<Mesh>> meshes_;  // By a hash of their bounds and tag.
    std::size_t keptMeshes_ = 0;                                // When the expired were last dropped.
};

}  // namespace raywalk
