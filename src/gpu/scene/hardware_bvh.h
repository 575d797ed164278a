#pragma once

#include <memory>

#include "gpu/scene/table.h"
#include "gpu/vulkan/acceleration.h"
#include "pack/packed_scene.h"

namespace raywalk {

// Keeps the driver's acceleration structures, for ray queries.
//
// Vulkan culls by instance and is opaque by geometry. So a BLAS becomes a structure for its single-sided triangles and
// one for the rest, each with an opaque and a non-opaque geometry, and the table of primitives is sorted to match. The
// analytic shapes are treated alike, and a point cloud is cut into compact structures of boxes. The table of nodes has
// a row for each instance of the TLAS: the first primitive of each of its two geometries, and the scene's instance that
// transforms it, or kNone.
class HardwareBvh {
public:
    HardwareBvh(Device& device, Stream& stream, Table& nodes, Table& primitives);

    // Meshes are posed after updateBottom() and before updateTop(). `posed` lists the BLASes to refit.
    shader::Roots updateBottom(const PackedGeometry& geometry);
    void updateTop(const PackedGeometry& geometry, std::span<const std::size_t> posed);

    // Changes when top() does.
    [[nodiscard]] Revision topAllocation() const { return topAllocation_; }

    [[nodiscard]] VkAccelerationStructureKHR top() const { return top_.handle(0); }

    // One bottom-level structure.
    struct Structure {
        uvec2 firstPrimitives{0};
        bool singleSided = false;
        VkDeviceAddress address = 0;
    };

private:
    struct Built {
        Revision revision = 0;
        std::vector<std::shared_ptr<const Structures>> groups;
        std::vector<Structure> structures;
        // For refits: its first structure in its group, and their inputs, as offsets into the table of primitives.
        std::size_t firstStructure = 0;
        std::vector<StructureInput> inputs;
    };

    void replaceBlases(const PackedGeometry& geometry);
    void buildGroup(const PackedGeometry& geometry, std::span<const std::size_t> indices);
    [[nodiscard]] Built buildCloud(const Blas& cloud);
    [[nodiscard]] Built buildLargeMesh(const Blas& mesh);
    void buildAnalytic(const PackedGeometry& geometry);
    void refit(std::span<const std::size_t> posed);
    // Returns whether they had to be made anew.
    bool rebuild(Structures& structures, std::span<const StructureInput> inputs);
    [[nodiscard]] Buffer inputBuffer(std::span<const std::byte> bytes) const;

    Device& device_;
    Stream& stream_;
    Table& nodes_;
    Table& primitives_;
    std::vector<Built> blases_;
    std::size_t blasPrimitiveCount_ = 0;  // In the table, before the analytic shapes.
    Table boxes_;
    Table instances_;
    std::vector<Structure> analyticStructures_;
    std::size_t analyticCount_ = 0;
    Structures analytic_;
    Structures top_;
    Revision topAllocation_ = 0;
};

}  // namespace raywalk
