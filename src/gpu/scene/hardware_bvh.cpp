#include "gpu/scene/hardware_bvh.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>

#include "gpu/scene/table_writer.h"

namespace raywalk {
namespace {

// Small BLASes are built by one submit and share an allocation, of which a device has few. A large one has its own, and
// is freed on its own.
constexpr std::size_t kTrianglesPerGroup = 1 << 19;
constexpr std::size_t kBlasOverheadTriangles = 32;
constexpr std::size_t kPointsPerPiece = 1 << 18;
constexpr std::size_t kTrianglesPerPiece = 1 << 21;

// Primitives by their sort, in this order. Each sort of triangle is one geometry.
class SortedPrimitives {
public:
    enum Sort { Planes, SingleSided, SingleSidedNonOpaque, TwoSided, TwoSidedNonOpaque, Shapes, Collapsed };

    [[nodiscard]] static Sort sortOf(std::uint32_t tag) {
        const std::uint32_t kind = tag & shader::kKindMask;
        if (kind != shader::kTriangle) return kind == shader::kPlane ? Planes : Shapes;
        return Sort((shader::flagged(tag, shader::kSingleSided) ? SingleSided : TwoSided) +
                    int(shader::flagged(tag, shader::kNonOpaque)));
    }

    template <typename SortAt>
    SortedPrimitives(Range place, const SortAt& sortAt) : first_(place.first), order_(place.count) {
        for (std::size_t i = 0; i < place.count; ++i) ++starts_.at(sortAt(i) + 1);
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        auto next = starts_;
        for (std::uint32_t i = 0; i < place.count; ++i) order_[next.at(sortAt(i))++] = i;
    }

    // Where each came from.
    [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }
    [[nodiscard]] std::span<const std::uint32_t> order(int sort) const {
        return order().subspan(starts_.at(sort), count(sort));
    }
    [[nodiscard]] std::uint32_t first(int sort) const { return std::uint32_t(first_ + starts_.at(sort)); }
    [[nodiscard]] std::uint32_t count(int sort) const { return starts_.at(sort + 1) - starts_.at(sort); }

    // Each of a Primitive's three rows starts with a corner, so the driver reads them where they lie.
    void addTriangles(VkDeviceAddress table, std::vector<StructureInput>& inputs,
                      std::vector<HardwareBvh::Structure>& structures) const {
        for (const int opaque : {SingleSided, TwoSided}) {
            StructureInput input;
            HardwareBvh::Structure structure{.singleSided = opaque == SingleSided};
            for (const int sort : {opaque, opaque + 1}) {
                if (count(sort) == 0) continue;
                structure.firstPrimitives[int(input.size())] = first(sort);
                input.push_back(StructureGeometry::triangles(table + first(sort) * sizeof(shader::Primitive),
                                                             sizeof(uvec4), count(sort), sort == opaque));
            }
            if (input.empty()) continue;
            inputs.push_back(std::move(input));
            structures.push_back(structure);
        }
    }

private:
    std::size_t first_;
    std::vector<std::uint32_t> order_;
    std::array<std::uint32_t, Collapsed + 2> starts_{};
};

std::vector<StructureInput> atAddress(std::vector<StructureInput> triangles, VkDeviceAddress table) {
    for (StructureInput& input : triangles) {
        for (StructureGeometry& each : input) each.geometry.geometry.triangles.vertexData.deviceAddress += table;
    }
    return triangles;
}

Table buildInputTable(Device& device, Stream& stream, std::string name) {
    const int chunkBits = std::bit_width(std::min(device.limits().maxTexelBufferElements, 1u << 30)) - 1;
    return {device, stream, std::move(name), false, chunkBits, kBuildInputUsage, device.info().maxAllocationBytes};
}

// A driver needs several times a structure's memory to build it, and builds it in one submit, which a watchdog may end.
// So a large BLAS is built in pieces that hardly overlap. `placeOf` gives a point of a primitive.
template <typename PlaceOf>
void cutIntoPieces(std::span<std::uint32_t> numbers, std::size_t maxCount, const PlaceOf& placeOf,
                   std::vector<std::span<const std::uint32_t>>& pieces) {
    if (numbers.size() <= maxCount) return pieces.push_back(numbers);
    Aabb bounds;
    for (const std::uint32_t number : numbers) bounds.add(placeOf(number));
    const vec3 extent = bounds.extent();
    const int axis = extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    const std::size_t half = numbers.size() / 2;
    std::ranges::nth_element(numbers, numbers.begin() + std::ptrdiff_t(half), {},
                             [&](std::uint32_t number) { return placeOf(number)[axis]; });
    cutIntoPieces(numbers.first(half), maxCount, placeOf, pieces);
    cutIntoPieces(numbers.subspan(half), maxCount, placeOf, pieces);
}

SortedPrimitives::Sort sortOfTriangle(const BlasTriangle& triangle) {
    return triangle.isCollapsed() ? SortedPrimitives::Collapsed : SortedPrimitives::sortOf(triangle.tag);
}

}  // namespace

HardwareBvh::HardwareBvh(Device& device, Stream& stream, Table& nodes, Table& primitives)
    : device_(device),
      stream_(stream),
      nodes_(nodes),
      primitives_(primitives),
      boxes_(buildInputTable(device, stream, "the shapes' boxes")),
      instances_(buildInputTable(device, stream, "the TLAS's instances")) {}

shader::Roots HardwareBvh::updateBottom(const PackedGeometry& geometry) {
    replaceBlases(geometry);
    buildAnalytic(geometry);
    // Now, since tables must not move once meshes are posed.
    nodes_.reserve(sizeof(uvec4) * std::accumulate(geometry.blasInstances.begin(), geometry.blasInstances.end(),
                                                   analyticStructures_.size(),
                                                   [&](std::size_t sum, const BlasInstance& placed) {
                                                       return sum + blases_[placed.blas].structures.size();
                                                   }),
                   0);
    return {.firstPlane = std::uint32_t(blasPrimitiveCount_)};
}

bool HardwareBvh::rebuild(Structures& structures, std::span<const StructureInput> inputs) {
    const bool fits = structures.fit(inputs);
    if (!fits) {
        stream_.finish();
        structures = Structures(device_, inputs, Upkeep::Rebuilt);
    }
    std::vector<std::size_t> all(inputs.size());
    std::iota(all.begin(), all.end(), 0);
    if (!inputs.empty()) structures.record(stream_.commands(), all, inputs);
    return !fits;
}

void HardwareBvh::refit(std::span<const std::size_t> posed) {
    std::map<const Structures*, std::pair<std::vector<std::size_t>, std::vector<StructureInput>>> byGroup;
    for (const std::size_t blas : posed) {
        const Built& built = blases_[blas];
        auto& [indices, inputs] = byGroup[built.groups[0].get()];
        for (std::size_t structure = 0; structure < built.inputs.size(); ++structure) {
            indices.push_back(built.firstStructure + structure);
            inputs.push_back(built.inputs[structure]);
        }
    }
    for (const auto& [group, work] : byGroup)
        group->record(stream_.commands(), work.first, atAddress(work.second, primitives_.buffer().address()));
}

void HardwareBvh::updateTop(const PackedGeometry& geometry, std::span<const std::size_t> posed) {
    refit(posed);

    std::vector<VkAccelerationStructureInstanceKHR> instances;
    std::vector<uvec4> rows;
    const auto place = [&](const std::vector<Structure>& structures, const shader::Affine& transform,
                           std::uint32_t instance) {
        for (const Structure& structure : structures) {
            constexpr VkGeometryInstanceFlagsKHR kTwoSided = VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR;
            instances.push_back({.transform = std::bit_cast<VkTransformMatrixKHR>(transform),
                                 .mask = 0xff,
                                 .flags = structure.singleSided ? 0 : kTwoSided,
                                 .accelerationStructureReference = structure.address});
            rows.emplace_back(structure.firstPrimitives, instance, 0);
        }
    };
    for (const BlasInstance& placed : geometry.blasInstances) {
        place(blases_[placed.blas].structures, geometry.instances[placed.instance].worldFromObject,
              placed.inPlace ? shader::kNone : placed.instance);
    }
    place(analyticStructures_, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, shader::kNone);
    nodes_.mirror(bytesOf(rows));
    instances_.mirror(bytesOf(instances));
    const StructureInput input{
        StructureGeometry::instances(instances_.buffer().address(), std::uint32_t(instances.size()))};
    if (rebuild(top_, {&input, 1})) topAllocation_ = freshSerial();
}

void HardwareBvh::replaceBlases(const PackedGeometry& geometry) {
    blases_.resize(geometry.blases.size());
    std::vector<std::size_t> fresh;
    for (std::size_t i = 0; i < blases_.size(); ++i) {
        if (blases_[i].revision == geometry.blases[i].revision) continue;
        stream_.finish();
        blases_[i] = {};
        if (geometry.blases[i].revision != 0) fresh.push_back(i);
    }
    const std::size_t count = geometry.primitiveNumbers.end();
    primitives_.reserve(count * sizeof(shader::Primitive), blasPrimitiveCount_ * sizeof(shader::Primitive));
    blasPrimitiveCount_ = count;

    std::erase_if(fresh, [&](std::size_t index) {
        const Blas& blas = geometry.blases[index];
        // A mesh that deforms is refitted as a whole.
        if (!blas.isCloud() && (blas.triangles.size() <= kTrianglesPerPiece || blas.posing)) return false;
        blases_[index] = blas.isCloud() ? buildCloud(blas) : buildLargeMesh(blas);
        return true;
    });

    const auto deforms = [&](std::size_t index) { return geometry.blases[index].posing != nullptr; };
    std::ranges::stable_partition(fresh, deforms);
    const auto sizeOf = [&](std::size_t index) {
        return geometry.blases[index].triangles.size() + kBlasOverheadTriangles;
    };
    for (std::span<const std::size_t> left = fresh; !left.empty();) {
        std::size_t taken = 1;
        for (std::size_t load = sizeOf(left[0]); taken < left.size(); ++taken) {
            load += sizeOf(left[taken]);
            if (load > kTrianglesPerGroup || deforms(left[taken]) != deforms(left[0])) break;
        }
        buildGroup(geometry, left.first(taken));
        left = left.subspan(taken);
    }
}

void HardwareBvh::buildGroup(const PackedGeometry& geometry, std::span<const std::size_t> indices) {
    std::vector<StructureInput> inputs;
    TableWriter<shader::Primitive> writer(primitives_);
    for (const std::size_t index : indices) {
        const Blas& blas = geometry.blases[index];
        const SortedPrimitives sorted(blas.primitives,
                                      [&](std::size_t i) { return sortOfTriangle(blas.triangles[i]); });
        writer.fill(blas.primitives, [&](std::size_t i) { return blas.primitive(sorted.order()[i]); });
        Built& built = blases_[index];
        built.firstStructure = inputs.size();
        sorted.addTriangles(0, built.inputs, built.structures);
        inputs.insert(inputs.end(), built.inputs.begin(), built.inputs.end());
    }
    writer.flush();
    const auto group =
        std::make_shared<const Structures>(device_, atAddress(inputs, primitives_.buffer().address()),
                                           geometry.blases[indices[0]].posing ? Upkeep::Updated : Upkeep::Compacted);
    auto address = group->addresses().begin();
    for (const std::size_t index : indices) {
        Built& built = blases_[index];
        built.revision = geometry.blases[index].revision;
        built.groups = {group};
        for (Structure& structure : built.structures) structure.address = *address++;
    }
}

HardwareBvh::Built HardwareBvh::buildLargeMesh(const Blas& mesh) {
    std::vector<std::uint32_t> order(mesh.primitives.count);
    std::iota(order.begin(), order.end(), 0u);
    std::vector<std::span<const std::uint32_t>> pieces;
    cutIntoPieces(
        order, kTrianglesPerPiece, [&](std::uint32_t triangle) { return mesh.primitive(triangle).a; }, pieces);
    Built built{.revision = mesh.revision};
    for (const std::span<const std::uint32_t> piece : pieces) {
        const Range place{mesh.primitives.first + std::size_t(piece.data() - order.data()), piece.size()};
        const SortedPrimitives sorted(place, [&](std::size_t i) { return sortOfTriangle(mesh.triangles[piece[i]]); });
        TableWriter<shader::Primitive> writer(primitives_);
        writer.fill(place, [&](std::size_t i) { return mesh.primitive(piece[sorted.order()[i]]); });
        writer.flush();
        std::vector<StructureInput> inputs;
        std::size_t next = built.structures.size();
        sorted.addTriangles(primitives_.buffer().address(), inputs, built.structures);
        built.groups.push_back(std::make_shared<const Structures>(device_, inputs, Upkeep::Compacted));
        for (const VkDeviceAddress address : built.groups.back()->addresses())
            built.structures[next++].address = address;
    }
    return built;
}

HardwareBvh::Built HardwareBvh::buildCloud(const Blas& cloud) {
    std::vector<std::uint32_t> order(cloud.primitives.count);
    std::iota(order.begin(), order.end(), 0u);
    std::vector<std::span<const std::uint32_t>> pieces;
    cutIntoPieces(
        order, kPointsPerPiece, [&](std::uint32_t point) { return vec3(cloud.points.spheres[point]); }, pieces);
    TableWriter<shader::Primitive> writer(primitives_);
    writer.fill(cloud.primitives, [&](std::size_t i) { return cloud.primitive(order[i]); });
    writer.flush();

    Built built{.revision = cloud.revision};
    std::size_t first = cloud.primitives.first;
    for (const std::span<const std::uint32_t> piece : pieces) {
        std::vector<Aabb> boxes;
        boxes.reserve(piece.size());
        for (const std::uint32_t point : piece) boxes.push_back(widenedForRounding(cloud.points.bounds(point)));
        const Buffer buffer = inputBuffer(bytesOf(boxes));
        const StructureInput input{StructureGeometry::boxes(buffer.address(), std::uint32_t(boxes.size()))};
        built.groups.push_back(std::make_shared<const Structures>(device_, std::span(&input, 1), Upkeep::Compacted));
        built.structures.push_back({.firstPrimitives = uvec2(first), .address = built.groups.back()->addresses()[0]});
        first += piece.size();
    }
    return built;
}

void HardwareBvh::buildAnalytic(const PackedGeometry& geometry) {
    const SortedPrimitives sorted({blasPrimitiveCount_, geometry.analytic.size()},
                                  [&](std::size_t i) { return SortedPrimitives::sortOf(geometry.analytic[i].tag); });
    std::vector<shader::Primitive> primitives;
    primitives.reserve(geometry.analytic.size());
    for (const std::uint32_t i : sorted.order()) primitives.push_back(geometry.analytic[i]);
    bool changed = primitives_.mirror(bytesOf(primitives), blasPrimitiveCount_ * sizeof(shader::Primitive));

    std::vector<StructureInput> inputs;
    std::vector<Structure> structures;
    sorted.addTriangles(primitives_.buffer().address(), inputs, structures);
    std::vector<Aabb> boxes;
    static_assert(sizeof(Aabb) == sizeof(VkAabbPositionsKHR));
    for (const std::uint32_t i : sorted.order(SortedPrimitives::Shapes))
        boxes.push_back(widenedForRounding(geometry.analyticBounds[i]));
    if (!boxes.empty()) {
        changed = boxes_.mirror(bytesOf(boxes)) || changed;
        inputs.push_back({StructureGeometry::boxes(boxes_.buffer().address(), std::uint32_t(boxes.size()))});
        structures.push_back({uvec2(sorted.first(SortedPrimitives::Shapes))});
    }
    // One fewer at the end changes no byte of the rest.
    if (std::exchange(analyticCount_, primitives.size()) != primitives.size() || changed) rebuild(analytic_, inputs);
    for (std::size_t i = 0; i < structures.size(); ++i) structures[i].address = analytic_.addresses()[i];
    analyticStructures_ = std::move(structures);
}

Buffer HardwareBvh::inputBuffer(std::span<const std::byte> bytes) const {
    Buffer buffer(device_, bytes.size(), kBuildInputUsage, Memory::Upload, "the boxes and instances of a build");
    buffer.upload(bytes);
    return buffer;
}

}  // namespace raywalk
