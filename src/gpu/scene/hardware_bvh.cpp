#include "gpu/scene/hardware_bvh.h"

#include <bit>

namespace raywalk {
namespace {

VkAccelerationStructureInstanceKHR hardwareInstance(VkDeviceAddress structure, const shader::Affine& transform,
                                                    std::uint32_t number, bool moved) {
    return {.transform = std::bit_cast<VkTransformMatrixKHR>(transform),
            .instanceCustomIndex = number & shader::kAnalyticStructure,
            .mask = 0xff,
            .instanceShaderBindingTableRecordOffset = moved ? 1u : 0u,
            .flags = VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR,
            .accelerationStructureReference = structure};
}

}  // namespace

shader::Roots HardwareBvh::update(const PackedGeometry& geometry) {
    if (geometry.epoch != epoch_) {
        blasGroups_.clear();
        blases_.clear();
        triangleCount_ = 0;
        epoch_ = geometry.epoch;
    }
    addBlases(geometry);
    primitives_.mirror(bytesOf(geometry.analytic), triangleCount_ * sizeof(shader::Primitive));
    analytic_ = buildAnalytic(geometry);

    std::vector<VkAccelerationStructureInstanceKHR> instances;
    instances.reserve(geometry.blasInstances.size() + analytic_.addresses().size());
    for (const BlasInstance& placed : geometry.blasInstances) {
        instances.push_back(hardwareInstance(blases_[placed.blas], geometry.instances[placed.instance].worldFromObject,
                                             placed.instance, !placed.inPlace));
    }
    const shader::Affine unmoved{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    for (const VkDeviceAddress structure : analytic_.addresses()) {
        instances.push_back(hardwareInstance(structure, unmoved, shader::kAnalyticStructure, false));
    }
    const Buffer list = inputBuffer(bytesOf(instances));
    const StructureInput input = StructureInput::instances(list.address(), std::uint32_t(instances.size()));
    top_ = Structures(device_, {&input, 1});
    return {.firstPlane = std::uint32_t(triangleCount_)};
}

// Each of a Primitive's three rows starts with a corner, so the driver reads them where they lie.
void HardwareBvh::addBlases(const PackedGeometry& geometry) {
    if (blases_.size() == geometry.blases.size()) return;
    const std::size_t keptBytes = triangleCount_ * sizeof(shader::Primitive);
    const auto all = bytesOf(geometry.triangles);
    primitives_.reserve(all.size(), keptBytes);
    primitives_.write(keptBytes, all.subspan(keptBytes));
    std::vector<StructureInput> inputs;
    for (const Blas& blas : std::span(geometry.blases).subspan(blases_.size())) {
        inputs.push_back(StructureInput::triangles(
            primitives_.buffer().address() + blas.firstPrimitive * sizeof(shader::Primitive), sizeof(uvec4),
            blas.primitiveCount, !shader::flagged(blas.features, shader::kHasCulling)));
    }
    const auto& addresses = blasGroups_.emplace_back(device_, inputs).addresses();
    blases_.insert(blases_.end(), addresses.begin(), addresses.end());
    triangleCount_ = geometry.triangles.size();
}

// Both structures list every analytic primitive, so that their numbers agree. Those of the other sort shrink to a
// point. Vulkan would let a NaN mark them as inactive, but lavapipe then loses active ones too.
Structures HardwareBvh::buildAnalytic(const PackedGeometry& geometry) const {
    const auto count = std::uint32_t(geometry.analytic.size());
    std::vector<vec3> corners;
    std::vector<Aabb> boxes;
    bool anyTriangle = false;
    bool anyShape = false;
    for (std::size_t i = 0; i < count; ++i) {
        const shader::Primitive& primitive = geometry.analytic[i];
        const bool triangle = (primitive.tag & shader::kKindMask) == shader::kTriangle;
        const bool shape = !triangle && i >= geometry.planeCount;
        const vec3 point = primitive.a;
        corners.insert(corners.end(), {point, triangle ? primitive.b : point, triangle ? primitive.c : point});
        boxes.push_back(shape ? widenedForRounding(geometry.analyticBounds[i]) : Aabb{point, point});
        anyTriangle = anyTriangle || triangle;
        anyShape = anyShape || shape;
    }
    static_assert(sizeof(Aabb) == sizeof(VkAabbPositionsKHR));
    const Buffer cornerBuffer = inputBuffer(bytesOf(corners));
    const Buffer boxBuffer = inputBuffer(bytesOf(boxes));
    std::vector<StructureInput> inputs;
    if (anyTriangle) inputs.push_back(StructureInput::triangles(cornerBuffer.address(), sizeof(vec3), count, true));
    if (anyShape) inputs.push_back(StructureInput::boxes(boxBuffer.address(), count));
    return {device_, inputs};
}

Buffer HardwareBvh::inputBuffer(std::span<const std::byte> bytes) const {
    Buffer buffer(device_, bytes.size(), kBuildInputUsage, Memory::Upload, "the top level's shapes");
    buffer.upload(bytes);
    return buffer;
}

}  // namespace raywalk
