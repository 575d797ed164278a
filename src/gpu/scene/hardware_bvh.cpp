#include "gpu/scene/hardware_bvh.h"

#include <bit>

namespace raywalk {
namespace {

VkAccelerationStructureInstanceKHR hardwareInstance(VkDeviceAddress structure, const shader::Affine& transform,
                                                    std::uint32_t number, bool moved) {
    return {.transform = std::bit_cast<VkTransformMatrixKHR>(transform),
            .instanceCustomIndex = number & shader::kLooseStructure,
            .mask = 0xff,
            .instanceShaderBindingTableRecordOffset = moved ? 1u : 0u,
            .flags = VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR,
            .accelerationStructureReference = structure};
}

}  // namespace

shader::Roots HardwareBvh::update(const PackedGeometry& geometry) {
    if (geometry.epoch != epoch_) {
        batchGroups_.clear();
        batches_.clear();
        triangleCount_ = 0;
        epoch_ = geometry.epoch;
    }
    addBatches(geometry);
    primitives_.mirror(bytesOf(geometry.loose), triangleCount_ * sizeof(shader::Primitive));
    loose_ = buildLoose(geometry);

    std::vector<VkAccelerationStructureInstanceKHR> instances;
    instances.reserve(geometry.placements.size() + loose_.addresses().size());
    for (const Placement& placement : geometry.placements) {
        instances.push_back(hardwareInstance(batches_[placement.batch],
                                             geometry.instances[placement.instance].worldFromObject, placement.instance,
                                             !placement.inPlace));
    }
    const shader::Affine unmoved{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    for (const VkDeviceAddress structure : loose_.addresses()) {
        instances.push_back(hardwareInstance(structure, unmoved, shader::kLooseStructure, false));
    }
    const Buffer list = inputBuffer(bytesOf(instances));
    const StructureInput input = StructureInput::instances(list.address(), std::uint32_t(instances.size()));
    top_ = Structures(device_, {&input, 1});
    return {.firstPlane = std::uint32_t(triangleCount_)};
}

// Each of a Primitive's three rows starts with a corner, so the driver reads them where they lie.
void HardwareBvh::addBatches(const PackedGeometry& geometry) {
    if (batches_.size() == geometry.batches.size()) return;
    const std::size_t keptBytes = triangleCount_ * sizeof(shader::Primitive);
    const auto all = bytesOf(geometry.triangles);
    primitives_.reserve(all.size(), keptBytes);
    primitives_.write(keptBytes, all.subspan(keptBytes));
    std::vector<StructureInput> inputs;
    for (const Batch& batch : std::span(geometry.batches).subspan(batches_.size())) {
        inputs.push_back(StructureInput::triangles(
            primitives_.buffer().address() + batch.firstPrimitive * sizeof(shader::Primitive), sizeof(uvec4),
            batch.primitiveCount, !shader::flagged(batch.features, shader::kHasCulling)));
    }
    const auto& addresses = batchGroups_.emplace_back(device_, inputs).addresses();
    batches_.insert(batches_.end(), addresses.begin(), addresses.end());
    triangleCount_ = geometry.triangles.size();
}

// Both structures list every loose primitive, so that their numbers agree. Those of the other sort shrink to a
// point. Vulkan would let a NaN mark them as inactive, but lavapipe then loses active ones too.
Structures HardwareBvh::buildLoose(const PackedGeometry& geometry) const {
    const auto count = std::uint32_t(geometry.loose.size());
    std::vector<vec3> corners;
    std::vector<Aabb> boxes;
    bool anyTriangle = false;
    bool anyShape = false;
    for (std::size_t i = 0; i < count; ++i) {
        const shader::Primitive& primitive = geometry.loose[i];
        const bool triangle = (primitive.tag & shader::kKindMask) == shader::kTriangle;
        const bool shape = !triangle && i >= geometry.planeCount;
        const vec3 point = primitive.a;
        corners.insert(corners.end(), {point, triangle ? primitive.b : point, triangle ? primitive.c : point});
        boxes.push_back(shape ? widenedForRounding(geometry.looseBounds[i]) : Aabb{point, point});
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
