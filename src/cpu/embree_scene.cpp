#include "cpu/embree_scene.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/error.h"
#include "core/parallel.h"
#include "pack/shape_boxes.h"
#include "third_party/embree_shim.h"

namespace raywalk {
namespace {

// A batch this small is copied into the top scene, which saves rays a second walk.
constexpr std::uint32_t kSmallBatch = 2048;

struct QueryContext {
    embree::Context base;  // First, so that callbacks can get back to the whole.
    bool cullsBackFaces = false;
    bool skipsBulbs = false;
};

RTCRay embreeRay(const Segment& segment) {
    const vec3 o = segment.origin;
    const vec3 d = segment.direction;
    return {o.x, o.y, o.z, std::max(segment.near, 1e-30f), d.x, d.y, d.z, 0, segment.far, ~0u, 0, 0};
}

void commitAndAttach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

}  // namespace

// Only single rays are traced, so Embree passes these one ray each.
struct EmbreeScene::Callbacks {
    static void cull(const RTCFilterFunctionNArguments* arguments) {
        if (!reinterpret_cast<const QueryContext*>(arguments->context)->cullsBackFaces) return;
        const auto& ray = *reinterpret_cast<const RTCRay*>(arguments->ray);
        const auto& hit = *reinterpret_cast<const RTCHit*>(arguments->hit);
        const auto* triangles = static_cast<const shader::Primitive*>(arguments->geometryUserPtr);
        const bool fromBehind = ray.dir_x * hit.Ng_x + ray.dir_y * hit.Ng_y + ray.dir_z * hit.Ng_z > 0;
        if (fromBehind && shader::flagged(triangles[hit.primID].tag, shader::kSingleSided)) arguments->valid[0] = 0;
    }

    static void bound(const RTCBoundsFunctionArguments* arguments) {
        const auto& self = *static_cast<const EmbreeScene*>(arguments->geometryUserPtr);
        const auto [lower, upper] = widenedForRounding(self.shapeBounds_[arguments->primID]);
        *arguments->bounds_o = {lower.x, lower.y, lower.z, 0, upper.x, upper.y, upper.z, 0};
    }

    static float cross(void* user, unsigned shape, const RTCRay& ray) {
        const auto& self = *static_cast<const EmbreeScene*>(user);
        return self.kernel_->crossShape(self.kernel_->primitiveAt(self.shapeNumbers_[shape]),
                                        {ray.org_x, ray.org_y, ray.org_z}, {ray.dir_x, ray.dir_y, ray.dir_z},
                                        ray.tnear);
    }

    [[gnu::flatten]] static void intersect(const RTCIntersectFunctionNArguments* arguments) {
        auto& query = *reinterpret_cast<RTCRayHit*>(arguments->rayhit);
        const float distance = cross(arguments->geometryUserPtr, arguments->primID, query.ray);
        if (distance >= query.ray.tfar) return;
        query.ray.tfar = distance;
        query.hit.primID = arguments->primID;
        query.hit.geomID = arguments->geomID;
        query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    }

    [[gnu::flatten]] static void occlude(const RTCOccludedFunctionNArguments* arguments) {
        auto& ray = *reinterpret_cast<RTCRay*>(arguments->ray);
        const auto& self = *static_cast<const EmbreeScene*>(arguments->geometryUserPtr);
        if (reinterpret_cast<const QueryContext*>(arguments->context)->skipsBulbs &&
            self.kernel_->isBulb(self.kernel_->primitiveAt(self.shapeNumbers_[arguments->primID]))) {
            return;
        }
        if (cross(arguments->geometryUserPtr, arguments->primID, ray) < ray.tfar) ray.tfar = -kInfinity;
    }
};

void EmbreeScene::Release::operator()(RTCDeviceTy* device) const {
    rtcReleaseDevice(device);
}

void EmbreeScene::Release::operator()(RTCSceneTy* scene) const {
    rtcReleaseScene(scene);
}

EmbreeScene::EmbreeScene(const PackedScene& packed, bool watertight)
    : packed_(packed), watertight_(watertight), device_(rtcNewDevice(fmt::format("threads={}", coreCount()).c_str())) {
    if (!device_) throw DeviceError("Embree cannot run on this processor");
}

EmbreeScene::~EmbreeScene() = default;

void EmbreeScene::update() {
    const PackedGeometry& geometry = packed_.geometry;
    kernel_ = std::make_unique<shader::Kernel>(packed_);
    if (revision_ == geometry.revision) return;
    if (epoch_ != geometry.epoch || sharedTriangles_ != geometry.triangles.data()) batches_.clear();
    epoch_ = geometry.epoch;
    sharedTriangles_ = geometry.triangles.data();
    batches_.resize(geometry.batches.size());

    const auto sizeOf = [&](const Placement& placement) {
        return placement.inPlace ? geometry.batches[placement.batch].primitiveCount : 0;
    };
    const auto largest = std::ranges::max_element(geometry.placements, {}, sizeOf);
    top_ = makeScene();
    members_.clear();
    main_ = nullptr;
    for (const Placement& placement : geometry.placements) {
        if (placement.inPlace && sizeOf(placement) <= kSmallBatch) {
            attachBatch(top_.get(), placement.batch);
            members_.push_back({geometry.batches[placement.batch].firstPrimitive});
        } else if (placement.inPlace && &placement == &*largest) {
            main_ = sceneOfBatch(placement.batch);
            mainFirstPrimitive_ = geometry.batches[placement.batch].firstPrimitive;
        } else {
            attachInstance(placement);
        }
    }
    attachLoose();
    rtcCommitScene(top_.get());
    throwIfFailed();
    revision_ = geometry.revision;
}

EmbreeScene::SceneHandle EmbreeScene::makeScene() const {
    SceneHandle scene(rtcNewScene(device_.get()));
    throwIfFailed();
    if (watertight_) rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
    return scene;
}

RTCSceneTy* EmbreeScene::sceneOfBatch(std::uint32_t batch) {
    if (!batches_[batch]) {
        batches_[batch] = makeScene();
        attachBatch(batches_[batch].get(), batch);
        rtcCommitScene(batches_[batch].get());
    }
    return batches_[batch].get();
}

void EmbreeScene::attachBatch(RTCSceneTy* scene, std::uint32_t batch) const {
    const Batch& range = packed_.geometry.batches[batch];
    attachTriangles(scene, sharedTriangles_ + range.firstPrimitive, range.primitiveCount,
                    shader::flagged(range.features, shader::kHasCulling));
}

// Each of a Primitive's three rows starts with a corner, so Embree reads them where they lie.
void EmbreeScene::attachTriangles(RTCSceneTy* scene, const shader::Primitive* first, std::size_t count,
                                  bool singleSided) const {
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, first, 0, sizeof(uvec4),
                               3 * count);
    auto* indices = static_cast<std::uint32_t*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(uvec3), count));
    throwIfFailed();
    for (std::uint32_t i = 0; i < count; ++i) {
        // Embree leaves out a triangle whose indices are out of range.
        for (std::uint32_t corner = 3 * i; corner < 3 * i + 3; ++corner)
            indices[corner] = isCollapsed(first[i]) ? ~0u : corner;
    }
    if (singleSided) {
        rtcSetGeometryUserData(geometry, const_cast<shader::Primitive*>(first));
        rtcSetGeometryIntersectFilterFunction(geometry, Callbacks::cull);
    }
    commitAndAttach(scene, geometry);
}

void EmbreeScene::attachLoose() {
    const PackedGeometry& geometry = packed_.geometry;
    looseTriangles_.clear();
    triangleNumbers_.clear();
    shapeNumbers_.clear();
    shapeBounds_.clear();
    for (std::size_t i = geometry.planeCount; i < geometry.loose.size(); ++i) {
        const bool triangle = (geometry.loose[i].tag & shader::kKindMask) == shader::kTriangle;
        const auto number = std::uint32_t(geometry.triangles.size() + i);
        if (triangle) {
            triangleNumbers_.push_back(number);
            looseTriangles_.push_back(geometry.loose[i]);
        } else {
            addBoxesOf(geometry.loose[i], geometry.looseBounds[i], shapeBounds_);
            shapeNumbers_.resize(shapeBounds_.size(), number);
        }
    }
    if (!looseTriangles_.empty()) {
        attachTriangles(top_.get(), looseTriangles_.data(), looseTriangles_.size(), false);
        members_.push_back({.primitives = triangleNumbers_.data()});
    }
    if (shapeNumbers_.empty()) return;
    RTCGeometry shapes = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(shapes, unsigned(shapeNumbers_.size()));
    rtcSetGeometryUserData(shapes, this);
    rtcSetGeometryBoundsFunction(shapes, Callbacks::bound, nullptr);
    rtcSetGeometryIntersectFunction(shapes, Callbacks::intersect);
    rtcSetGeometryOccludedFunction(shapes, Callbacks::occlude);
    commitAndAttach(top_.get(), shapes);
    members_.push_back({.primitives = shapeNumbers_.data()});
}

void EmbreeScene::attachInstance(const Placement& placement) {
    const shader::Instance& record = packed_.geometry.instances[placement.instance];
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(geometry, sceneOfBatch(placement.batch));
    rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, &record.worldFromObject);
    commitAndAttach(top_.get(), geometry);
    members_.push_back({record.firstPrimitive, placement.instance});
}

void EmbreeScene::throwIfFailed() const {
    const RTCError error = rtcGetDeviceError(device_.get());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw DeviceError("Embree ran out of memory");
    if (error != RTC_ERROR_NONE) throw DeviceError(fmt::format("Embree failed with error {}", int(error)));
}

shader::Hit EmbreeScene::nearest(const Segment& segment, bool cullsBackFaces) const {
    const PackedGeometry& geometry = packed_.geometry;
    shader::Hit hit{segment.far, shader::kNone, shader::kNone, vec2(0)};
    for (std::uint32_t i = 0; i < geometry.planeCount; ++i) {
        const shader::Primitive& plane = geometry.loose[i];
        const float distance = kernel_->crossPlane(plane.a, plane.b, segment.origin, segment.direction, segment.near);
        if (distance < hit.distance)
            hit = {distance, std::uint32_t(geometry.triangles.size()) + i, shader::kNone, vec2(0)};
    }
    QueryContext context{.cullsBackFaces = cullsBackFaces};
    embree::initialize(context.base);
    RTCRayHit query;
    query.ray = embreeRay(segment);
    query.ray.tfar = hit.distance;
    const auto findsNearer = [&](RTCScene scene) {
        query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
        embree::intersect(scene, context.base, query);
        if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return false;
        hit = {query.ray.tfar, query.hit.primID, shader::kNone, {query.hit.u, query.hit.v}};
        return true;
    };
    if (!members_.empty() && findsNearer(top_.get())) {
        const bool instanced = query.hit.instID[0] != RTC_INVALID_GEOMETRY_ID;
        const Member& member = members_[instanced ? query.hit.instID[0] : query.hit.geomID];
        hit.primitive = member.primitives ? member.primitives[hit.primitive] : member.firstPrimitive + hit.primitive;
        hit.instance = member.instance;
    }
    if (main_ && findsNearer(main_)) hit.primitive += mainFirstPrimitive_;
    return hit;
}

bool EmbreeScene::blocked(const Segment& segment, bool skipsBulbs) const {
    const PackedGeometry& geometry = packed_.geometry;
    for (std::uint32_t i = 0; i < geometry.planeCount; ++i) {
        const shader::Primitive& plane = geometry.loose[i];
        if (kernel_->crossPlane(plane.a, plane.b, segment.origin, segment.direction, segment.near) < segment.far)
            return true;
    }
    if (segment.far <= segment.near) return false;
    QueryContext context{.skipsBulbs = skipsBulbs};
    embree::initialize(context.base);
    RTCRay ray = embreeRay(segment);
    if (main_) embree::occlude(main_, context.base, ray);
    if (ray.tfar > 0 && !members_.empty()) embree::occlude(top_.get(), context.base, ray);
    return ray.tfar < 0;
}

}  // namespace raywalk
