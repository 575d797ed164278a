#include "cpu/embree_scene.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "pack/geometry/shape_boxes.h"
#include "third_party/embree_shim.h"

namespace raywalk {
namespace {

// A BLAS this small is copied into the top scene, which saves rays a second walk.
constexpr std::uint32_t kSmallBlas = 2048;

struct QueryContext {
    embree::Context base;  // First, so that callbacks can get back to the whole.
    bool cullsBackFaces = false;
    bool skipsShadowless = false;
    float skippedDistance = 0;
    const void* skippedPrimitive = nullptr;  // A BlasTriangle, a point's sphere or an analytic Primitive.

    [[nodiscard]] float startFor(const void* primitive, std::uint32_t tag, float tMin) const {
        const bool passed =
            skippedPrimitive != nullptr ? skippedPrimitive == primitive : shader::flagged(tag, shader::kNonOpaque);
        return passed ? std::max(skippedDistance, tMin) : tMin;
    }
    template <typename Primitive>
    [[nodiscard]] float startFor(const Primitive& primitive, float tMin) const {
        return startFor(&primitive, primitive.tag, tMin);
    }
};

template <typename Arguments>
const QueryContext& contextOf(const Arguments* arguments) {
    return *reinterpret_cast<const QueryContext*>(arguments->context);
}

RTCRay embreeRay(const Segment& segment) {
    const vec3 o = segment.origin;
    const vec3 d = segment.direction;
    return {o.x, o.y, o.z, std::max(segment.tMin, 1e-30f), d.x, d.y, d.z, 0, segment.tMax, ~0u, 0, 0};
}

void commitAndAttach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

}  // namespace

// A packet has passed no surface and meets no analytic shape, so only filter() gets more than one ray to work on.
struct EmbreeScene::Callbacks {
    static void filter(const RTCFilterFunctionNArguments* arguments) {
        const QueryContext& context = contextOf(arguments);
        if (!context.cullsBackFaces && context.skippedDistance == 0) return;
        RTCRayN* const ray = arguments->ray;
        RTCHitN* const hit = arguments->hit;
        for (unsigned count = arguments->N, i = 0; i < count; ++i) {
            if (arguments->valid[i] == 0) continue;
            const BlasTriangle& triangle =
                static_cast<const BlasTriangle*>(arguments->geometryUserPtr)[RTCHitN_primID(hit, count, i)];
            const bool fromBehind = RTCRayN_dir_x(ray, count, i) * RTCHitN_Ng_x(hit, count, i) +
                                        RTCRayN_dir_y(ray, count, i) * RTCHitN_Ng_y(hit, count, i) +
                                        RTCRayN_dir_z(ray, count, i) * RTCHitN_Ng_z(hit, count, i) >
                                    0;
            const bool culled =
                context.cullsBackFaces && fromBehind && shader::flagged(triangle.tag, shader::kSingleSided);
            if (culled || RTCRayN_tfar(ray, count, i) <= context.startFor(triangle, 0)) arguments->valid[i] = 0;
        }
    }

    static void filterPoint(const RTCFilterFunctionNArguments* arguments) {
        if (contextOf(arguments).skippedDistance == 0) return;
        const auto* spheres = static_cast<const vec4*>(arguments->geometryUserPtr);
        const vec4& sphere = spheres[reinterpret_cast<const RTCHit*>(arguments->hit)->primID];
        const float start = contextOf(arguments).startFor(&sphere, shader::kNonOpaque, 0);
        if (reinterpret_cast<const RTCRay*>(arguments->ray)->tfar <= start) arguments->valid[0] = 0;
    }

    static void filterAnalytic(const RTCFilterFunctionNArguments* arguments) {
        if (contextOf(arguments).skippedDistance == 0) return;
        const auto& self = *static_cast<const EmbreeScene*>(arguments->geometryUserPtr);
        const std::uint32_t number = self.triangleNumbers_[reinterpret_cast<const RTCHit*>(arguments->hit)->primID];
        const float start = contextOf(arguments).startFor(self.packed_.geometry.analytic[number], 0);
        if (reinterpret_cast<const RTCRay*>(arguments->ray)->tfar <= start) arguments->valid[0] = 0;
    }

    static void bound(const RTCBoundsFunctionArguments* arguments) {
        const auto& self = *static_cast<const EmbreeScene*>(arguments->geometryUserPtr);
        const auto [lower, upper] = widenedForRounding(self.shapeBounds_[arguments->primID]);
        *arguments->bounds_o = {lower.x, lower.y, lower.z, 0, upper.x, upper.y, upper.z, 0};
    }

    template <typename Arguments>
    static float cross(const Arguments* arguments, const RTCRay& ray) {
        const auto& self = *static_cast<const EmbreeScene*>(arguments->geometryUserPtr);
        const shader::Primitive& shape = self.packed_.geometry.analytic[self.shapeNumbers_[arguments->primID]];
        return self.kernel_->intersectShape(shape, {ray.org_x, ray.org_y, ray.org_z}, {ray.dir_x, ray.dir_y, ray.dir_z},
                                            contextOf(arguments).startFor(shape, ray.tnear));
    }

    [[gnu::flatten]] static void intersect(const RTCIntersectFunctionNArguments* arguments) {
        auto& query = *reinterpret_cast<RTCRayHit*>(arguments->rayhit);
        const float distance = cross(arguments, query.ray);
        if (distance >= query.ray.tfar) return;
        query.ray.tfar = distance;
        query.hit.primID = arguments->primID;
        query.hit.geomID = arguments->geomID;
        query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    }

    [[gnu::flatten]] static void occlude(const RTCOccludedFunctionNArguments* arguments) {
        auto& ray = *reinterpret_cast<RTCRay*>(arguments->ray);
        const auto& self = *static_cast<const EmbreeScene*>(arguments->geometryUserPtr);
        if (contextOf(arguments).skipsShadowless &&
            self.kernel_->castsNoShadow(self.packed_.geometry.analytic[self.shapeNumbers_[arguments->primID]])) {
            return;
        }
        if (cross(arguments, ray) < ray.tfar) ray.tfar = -kInfinity;
    }
};

EmbreeScene::EmbreeScene(const PackedScene& packed, bool watertight)
    : packed_(packed), pool_(EmbreePool::forScene(watertight)) {}

EmbreeScene::~EmbreeScene() = default;

void EmbreeScene::update() {
    const PackedGeometry& geometry = packed_.geometry;
    kernel_ = std::make_unique<shader::Kernel>(packed_);
    if (revision_ == geometry.revision) return;
    takeMeshes();
    const auto sizeOf = [&](const BlasInstance& placed) {
        return placed.inPlace ? geometry.blases[placed.blas].primitives.count : 0;
    };
    const auto largest = std::ranges::max_element(geometry.blasInstances, {}, sizeOf);
    top_ = pool_->makeScene();
    members_.clear();
    main_ = nullptr;
    for (const BlasInstance& placed : geometry.blasInstances) {
        if (placed.inPlace && sizeOf(placed) <= kSmallBlas) {
            attachBlas(top_.get(), placed.blas);
            members_.push_back({placed.blas});
        } else if (placed.inPlace && &placed == &*largest) {
            main_ = sceneOfBlas(placed.blas);
            mainBlas_ = placed.blas;
        } else {
            attachInstance(placed);
        }
    }
    attachAnalytic();
    rtcCommitScene(top_.get());
    pool_->throwIfFailed();
    revision_ = geometry.revision;
}

// Follows the BLASes that have changed.
void EmbreeScene::takeMeshes() {
    const std::vector<Blas>& packed = packed_.geometry.blases;
    blases_.resize(packed.size());
    std::unordered_set<const EmbreePool::Mesh*> taken;
    for (std::size_t i = 0; i < packed.size(); ++i) {
        if (blases_[i].first != packed[i].revision) blases_[i] = {packed[i].revision, nullptr};
        taken.insert(blases_[i].second.get());
    }
    for (std::size_t i = 0; i < packed.size(); ++i) {
        if (!blases_[i].second && packed[i].buffers) blases_[i].second = pool_->meshOf(packed[i], taken);
    }
}

RTCSceneTy* EmbreeScene::sceneOfBlas(std::uint32_t blas) {
    EmbreePool::Mesh& mesh = *blases_[blas].second;
    const std::lock_guard lock(mesh.building);
    const Blas& packed = packed_.geometry.blases[blas];
    const bool hasMoved = std::exchange(mesh.pose, packed.poseRevision) != packed.poseRevision;
    if (mesh.bvh && hasMoved && packed.posing) {
        RTCGeometry geometry = rtcGetGeometry(mesh.bvh.get(), 0);
        rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
        rtcCommitGeometry(geometry);
        rtcCommitScene(mesh.bvh.get());
        pool_->throwIfFailed();
    }
    if (mesh.bvh) return mesh.bvh.get();
    EmbreePool::SceneHandle scene = pool_->makeScene();
    if (packed.posing) {
        // Embree refits only in a dynamic scene of low quality.
        rtcSetSceneFlags(scene.get(), rtcGetSceneFlags(scene.get()) | RTC_SCENE_FLAG_DYNAMIC);
        rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_LOW);
    }
    attachBlas(scene.get(), blas);
    rtcCommitScene(scene.get());
    pool_->throwIfFailed();
    ++pool_->builtBvhs;
    return (mesh.bvh = std::move(scene)).get();
}

// Embree leaves out a collapsed triangle, whose indices are out of range.
void EmbreeScene::attachBlas(RTCSceneTy* scene, std::uint32_t blas) const {
    const Blas& packed = packed_.geometry.blases[blas];
    const BlasBuffers& mesh = *blases_[blas].second->buffers;
    if (packed.isCloud()) return attachCloud(scene, mesh.spheres, packed.points.tag);
    RTCGeometry geometry = rtcNewGeometry(pool_->device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh.positions.data(), 0,
                               sizeof(vec3), mesh.positions.size() - 1);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.triangles.data(), 0,
                               sizeof(BlasTriangle), mesh.triangles.size());
    if (packed.posing) rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_REFIT);
    const auto nonOpaque = [](const BlasTriangle& triangle) {
        return shader::flagged(triangle.tag, shader::kNonOpaque);
    };
    if (packed.features.culling || std::ranges::any_of(mesh.triangles, nonOpaque)) {
        rtcSetGeometryUserData(geometry, const_cast<BlasTriangle*>(mesh.triangles.data()));
        rtcSetGeometryIntersectFilterFunction(geometry, Callbacks::filter);
    }
    commitAndAttach(scene, geometry);
}

void EmbreeScene::attachCloud(RTCSceneTy* scene, const std::vector<vec4>& spheres, std::uint32_t tag) const {
    RTCGeometry geometry = rtcNewGeometry(pool_->device(), RTC_GEOMETRY_TYPE_SPHERE_POINT);
    pool_->throwIfFailed();  // Embree can be built without points.
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, spheres.data(), 0, sizeof(vec4),
                               spheres.size());
    if (shader::flagged(tag, shader::kNonOpaque)) {
        rtcSetGeometryUserData(geometry, const_cast<vec4*>(spheres.data()));
        rtcSetGeometryIntersectFilterFunction(geometry, Callbacks::filterPoint);
    }
    commitAndAttach(scene, geometry);
}

void EmbreeScene::attachAnalyticTriangles() {
    const std::size_t count = triangleNumbers_.size();
    RTCGeometry geometry = rtcNewGeometry(pool_->device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* corners = static_cast<vec3*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3), 3 * count));
    auto* indices = static_cast<std::uint32_t*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(uvec3), count));
    pool_->throwIfFailed();
    rtcSetGeometryUserData(geometry, this);
    std::iota(indices, indices + 3 * count, 0);
    for (const std::uint32_t number : triangleNumbers_) {
        const shader::Primitive& triangle = packed_.geometry.analytic[number];
        for (const vec3 corner : {triangle.a, triangle.b, triangle.c}) *corners++ = corner;
        if (shader::flagged(triangle.tag, shader::kNonOpaque))
            rtcSetGeometryIntersectFilterFunction(geometry, Callbacks::filterAnalytic);
    }
    commitAndAttach(top_.get(), geometry);
    members_.push_back({.primitives = triangleNumbers_.data()});
}

void EmbreeScene::attachAnalytic() {
    const PackedGeometry& geometry = packed_.geometry;
    triangleNumbers_.clear();
    shapeNumbers_.clear();
    shapeBounds_.clear();
    for (std::size_t i = geometry.planeCount; i < geometry.analytic.size(); ++i) {
        const bool triangle = (geometry.analytic[i].tag & shader::kKindMask) == shader::kTriangle;
        const auto number = std::uint32_t(i);
        if (triangle) {
            triangleNumbers_.push_back(number);
        } else {
            addBoxesOf(geometry.analytic[i], geometry.analyticBounds[i], shapeBounds_);
            shapeNumbers_.resize(shapeBounds_.size(), number);
        }
    }
    if (!triangleNumbers_.empty()) attachAnalyticTriangles();
    if (shapeNumbers_.empty()) return;
    RTCGeometry shapes = rtcNewGeometry(pool_->device(), RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(shapes, unsigned(shapeNumbers_.size()));
    rtcSetGeometryUserData(shapes, this);
    rtcSetGeometryBoundsFunction(shapes, Callbacks::bound, nullptr);
    rtcSetGeometryIntersectFunction(shapes, Callbacks::intersect);
    rtcSetGeometryOccludedFunction(shapes, Callbacks::occlude);
    commitAndAttach(top_.get(), shapes);
    members_.push_back({.primitives = shapeNumbers_.data()});
}

void EmbreeScene::attachInstance(const BlasInstance& placed) {
    const shader::Instance& record = packed_.geometry.instances[placed.instance];
    RTCGeometry geometry = rtcNewGeometry(pool_->device(), RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(geometry, sceneOfBlas(placed.blas));
    rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, &record.worldFromObject);
    commitAndAttach(top_.get(), geometry);
    members_.push_back({placed.blas, placed.instance});
}

SceneHit EmbreeScene::inTopScene(SceneHit hit, std::uint32_t geometry, std::uint32_t instance) const {
    const Member& member = members_[instance != RTC_INVALID_GEOMETRY_ID ? instance : geometry];
    if (member.primitives != nullptr) hit.primitive = member.primitives[hit.primitive];
    hit.blas = member.blas;
    hit.instance = member.instance;
    return hit;
}

void EmbreeScene::nearest(std::span<const Segment, kPacket> segments, bool cullsBackFaces,
                          std::span<SceneHit, kPacket> hits) const {
    constexpr float kCoherentCosine = 0.99f;
    const auto runsAlong = [&](const Segment& segment) {
        return glm::dot(segment.direction, segments[0].direction) > kCoherentCosine;
    };
    if (!gainsByPackets() || !std::ranges::all_of(segments, runsAlong)) {
        for (std::size_t i = 0; i < kPacket; ++i) hits[i] = nearest(segments[i], cullsBackFaces);
        return;
    }
    alignas(32) std::array<int, kPacket> valid{};
    RTCRayHit8 packet;
    RTCRay8& rays = packet.ray;
    for (std::size_t i = 0; i < kPacket; ++i) {
        const auto& [origin, tMin, direction, tMax] = segments[i];
        hits[i] = {{tMax, shader::kNone, shader::kNone, vec2(0)}};
        for (std::uint32_t plane = 0; plane < packed_.geometry.planeCount; ++plane) {
            const shader::Primitive& own = packed_.geometry.analytic[plane];
            const float distance = kernel_->intersectPlane(own.a, own.b, origin, direction, tMin);
            if (distance < hits[i].distance) hits[i] = {{distance, plane, shader::kNone, vec2(0)}};
        }
        std::tie(rays.org_x[i], rays.org_y[i], rays.org_z[i]) = std::tie(origin.x, origin.y, origin.z);
        std::tie(rays.dir_x[i], rays.dir_y[i], rays.dir_z[i]) = std::tie(direction.x, direction.y, direction.z);
        rays.tnear[i] = std::max(tMin, 1e-30f);
        rays.tfar[i] = hits[i].distance;
        rays.time[i] = 0;
        rays.mask[i] = ~0u;
        rays.id[i] = rays.flags[i] = 0;
        valid[i] = rays.tnear[i] <= rays.tfar[i] ? -1 : 0;
    }
    QueryContext context{.cullsBackFaces = cullsBackFaces};
    embree::initialize(context.base);
    for (RTCScene scene : {members_.empty() ? nullptr : top_.get(), main_}) {
        if (scene == nullptr) continue;
        std::ranges::fill(packet.hit.geomID, RTC_INVALID_GEOMETRY_ID);
        std::ranges::fill(packet.hit.instID[0], RTC_INVALID_GEOMETRY_ID);
        embree::intersect(scene, context.base, valid.data(), packet);
        for (std::size_t i = 0; i < kPacket; ++i) {
            if (packet.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
            hits[i] = {{rays.tfar[i], packet.hit.primID[i], shader::kNone, {packet.hit.u[i], packet.hit.v[i]}},
                       mainBlas_};
            if (scene != main_) hits[i] = inTopScene(hits[i], packet.hit.geomID[i], packet.hit.instID[0][i]);
        }
    }
}

SceneHit EmbreeScene::nearest(const Segment& segment, bool cullsBackFaces, const SceneSkippedSurface& passed) const {
    const PackedGeometry& geometry = packed_.geometry;
    QueryContext context{.cullsBackFaces = cullsBackFaces, .skippedDistance = passed.distance};
    if (passed.primitive != shader::kNone && passed.blas == shader::kNone) {
        context.skippedPrimitive = &geometry.analytic[passed.primitive];
    } else if (passed.primitive != shader::kNone) {
        const BlasBuffers& mesh = *blases_[passed.blas].second->buffers;
        context.skippedPrimitive = mesh.spheres.empty() ? static_cast<const void*>(&mesh.triangles[passed.primitive])
                                                        : &mesh.spheres[passed.primitive];
    }
    // Stale bits do not tell what may be passed.
    const float tMin = geometry.staleOpacity ? std::max(segment.tMin, passed.distance) : segment.tMin;
    SceneHit hit{{segment.tMax, shader::kNone, shader::kNone, vec2(0)}};
    for (std::uint32_t i = 0; i < geometry.planeCount; ++i) {
        const shader::Primitive& plane = geometry.analytic[i];
        const float distance =
            kernel_->intersectPlane(plane.a, plane.b, segment.origin, segment.direction, context.startFor(plane, tMin));
        if (distance < hit.distance) hit = {{distance, i, shader::kNone, vec2(0)}};
    }
    embree::initialize(context.base);
    RTCRayHit query;
    query.ray = embreeRay({segment.origin, tMin, segment.direction, hit.distance});
    const auto findsNearer = [&](RTCScene scene) {
        query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
        embree::intersect(scene, context.base, query);
        if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return false;
        hit = {{query.ray.tfar, query.hit.primID, shader::kNone, {query.hit.u, query.hit.v}}};
        return true;
    };
    if (!members_.empty() && findsNearer(top_.get())) hit = inTopScene(hit, query.hit.geomID, query.hit.instID[0]);
    if (main_ && findsNearer(main_)) hit.blas = mainBlas_;
    return hit;
}

bool EmbreeScene::blocked(const Segment& segment, bool skipsShadowless) const {
    const PackedGeometry& geometry = packed_.geometry;
    for (std::uint32_t i = 0; i < geometry.planeCount; ++i) {
        const shader::Primitive& plane = geometry.analytic[i];
        if (kernel_->intersectPlane(plane.a, plane.b, segment.origin, segment.direction, segment.tMin) < segment.tMax)
            return true;
    }
    if (segment.tMax <= segment.tMin) return false;
    QueryContext context{.skipsShadowless = skipsShadowless};
    embree::initialize(context.base);
    RTCRay ray = embreeRay(segment);
    if (main_) embree::occlude(main_, context.base, ray);
    if (ray.tfar > 0 && !members_.empty()) embree::occlude(top_.get(), context.base, ray);
    return ray.tfar < 0;
}

}  // namespace raywalk
