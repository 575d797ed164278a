#include "gpu/scene/hardware_bvh.h"
#include "gpu/scene/table_writer.h"

#include <bit>

namespace raywalk {
namespace {

// Small BLASes share an allocation, of which a device has few. A large one has its own, and is freed on its own.
constexpr std::size_t kTrianglesPerGroup = 1 << 17;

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
    replaceBlases(geometry);
    primitives_.mirror(bytesOf(geometry.analytic), triangleCount_ * sizeof(shader::Primitive));
    analytic_ = buildAnalytic(geometry);

    std::vector<VkAccelerationStructureInstanceKHR> instances;
    instances.reserve(geometry.blasInstances.size() + analytic_.addresses().size());
    for (const BlasInstance& placed : geometry.blasInstances) {
        instances.push_back(hardwareInstance(blases_[placed.blas].address,
                                             geometry.instances[placed.instance].worldFromObject, placed.instance,
                                             !placed.inPlace));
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

void HardwareBvh::replaceBlases(const PackedGeometry& geometry) {
    blases_.resize(geometry.blases.size());
    std::vector<std::size_t> fresh;
    for (std::size_t i = 0; i < blases_.size(); ++i) {
        if (blases_[i].revision == geometry.blases[i].revision) continue;
        blases_[i] = {};
        if (geometry.blases[i].revision != 0) fresh.push_back(i);
    }
    const std::size_t count = geometry.primitiveNumbers.end();
    primitives_.reserve(count * sizeof(shader::Primitive), triangleCount_ * sizeof(shader::Primitive));
    triangleCount_ = count;
    TableWriter<shader::Primitive> writer(primitives_);
    for (const std::size_t index : fresh) {
        const Blas& blas = geometry.blases[index];
        writer.fill(blas.primitives, [&](std::size_t i) { return blas.primitive(i); });
    }
    writer.flush();

    const auto sizeOf = [&](std::size_t index) { return geometry.blases[index].triangles.size(); };
    for (std::span<const std::size_t> left = fresh; !left.empty();) {
        std::size_t taken = 1;
        for (std::size_t load = sizeOf(left[0]); taken < left.size(); ++taken) {
            load += sizeOf(left[taken]);
            if (load > kTrianglesPerGroup) break;
        }
        buildGroup(geometry, left.first(taken));
        left = left.subspan(taken);
    }
}

// Each of a Primitive's three rows starts with a corner, so the driver reads them where they lie.
void HardwareBvh::buildGroup(const PackedGeometry& geometry, std::span<const std::size_t> indices) {
    std::vector<StructureInput> inputs;
    for (const std::size_t index : indices) {
        const Blas& blas = geometry.blases[index];
        inputs.push_back(StructureInput::triangles(
            primitives_.buffer().address() + blas.primitives.first * sizeof(shader::Primitive), sizeof(uvec4),
            std::uint32_t(blas.primitives.count), !blas.features.culling));
    }
    const auto group = std::make_shared<const Structures>(device_, inputs);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        blases_[indices[i]] = {geometry.blases[indices[i]].revision, group, group->addresses()[i]};
    }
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
