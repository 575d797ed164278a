#pragma once

#include <memory>

#include "cpu/embree_pool.h"
#include "pack/kernel/kernel.h"
#include "pack/kernel/segment.h"

namespace raywalk {

struct SceneHit : shader::Hit {
    std::uint32_t blas = shader::kNone;  // `primitive` counts within it, or with none, the analytic shapes.
};

struct SceneSkippedSurface : shader::SkippedSurface {
    std::uint32_t blas = shader::kNone;  // As SceneHit::blas.
};

// A packed scene's geometry in Embree, which knows nothing of our BVH. Any number of threads may query it.
class EmbreeScene {
public:
    // The scene must outlive this, and update() must follow each change to it.
    // Without `watertight`, Embree is faster, and a few rays slip between triangles.
    explicit EmbreeScene(const PackedScene& packed, bool watertight = true);
    ~EmbreeScene();

    void update();

    [[nodiscard]] shader::Primitive primitiveOf(const SceneHit& hit) const {
        const PackedGeometry& geometry = packed_.geometry;
        return hit.blas == shader::kNone ? geometry.analytic[hit.primitive]
                                         : geometry.blases[hit.blas].primitive(hit.primitive);
    }
    [[nodiscard]] SceneHit nearest(const Segment& segment, bool cullsBackFaces,
                                   const SceneSkippedSurface& passed = {shader::nothingSkipped()}) const;
    // As nearest() with nothing passed, but faster for rays that run side by side. Of surfaces at exactly the same
    // distance, it may find another.
    static constexpr std::size_t kPacket = 8;
    void nearest(std::span<const Segment, kPacket> segments, bool cullsBackFaces,
                 std::span<SceneHit, kPacket> hits) const;
    // Analytic shapes are intersected one ray at a time, so packets gain nothing there.
    [[nodiscard]] bool gainsByPackets() const { return shapeNumbers_.empty(); }
    [[nodiscard]] bool blocked(const Segment& segment, bool skipsShadowless = false) const;

private:
    // One of Embree's geometries in the top scene.
    struct Member {
        std::uint32_t blas = shader::kNone;
        std::uint32_t instance = shader::kNone;
        const std::uint32_t* primitives = nullptr;  // Of analytic shapes.
    };
    struct Callbacks;

    [[nodiscard]] SceneHit inTopScene(SceneHit hit, std::uint32_t geometry, std::uint32_t instance) const;
    void takeMeshes();
    [[nodiscard]] RTCSceneTy* sceneOfBlas(std::uint32_t blas);
    void attachAnalyticTriangles();
    void attachBlas(RTCSceneTy* scene, std::uint32_t blas) const;
    void attachCloud(RTCSceneTy* scene, const std::vector<vec4>& spheres, std::uint32_t tag) const;
    void attachAnalytic();
    void attachInstance(const BlasInstance& placed);

    const PackedScene& packed_;
    std::unique_ptr<shader::Kernel> kernel_;
    std::shared_ptr<EmbreePool> pool_;
    std::vector<std::pair<Revision, std::shared_ptr<EmbreePool::Mesh>>> blases_;
    EmbreePool::SceneHandle top_;
    std::vector<Member> members_;
    // The largest untransformed BLAS is traced on its own, after the top scene: as an instance it would be
    // slower, and as a part of the top scene every edit would rebuild it.
    RTCSceneTy* main_ = nullptr;
    std::uint32_t mainBlas_ = 0;
    std::vector<std::uint32_t> triangleNumbers_;
    std::vector<std::uint32_t> shapeNumbers_;
    std::vector<Aabb> shapeBounds_;  // One for each of shapeNumbers_; a shape may have several.
    Revision revision_ = 0;
};

}  // namespace raywalk
