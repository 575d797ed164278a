#pragma once

#include <functional>

#include "gpu/scene/table.h"
#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/shader_compiler.h"
#include "pack/packed_scene.h"

namespace raywalk {

namespace shader {
#include "deform/jobs.h"
}

// Where a BLAS lies in the tables. With ray queries it has no nodes there.
struct BlasPlace {
    Range primitives;
    Range nodes;
    std::vector<std::vector<std::uint32_t>> levels;  // Its nodes by their depth, if it deforms.
};

// Morphs and skins BLASes where they lie on the device, and refits their nodes. A pose uploads only its joints and
// weights.
class Deformer {
public:
    using PlaceOf = std::function<BlasPlace(std::size_t blas)>;

    Deformer(Device& device, Stream& stream, const std::vector<Table>& tables,
             const std::filesystem::path& shaderFolder, std::size_t maxStorageBytes);

    // Records the work for the BLASes whose pose has changed, and returns their indices.
    std::vector<std::size_t> update(const PackedGeometry& geometry, const PlaceOf& placeOf);

    [[nodiscard]] std::uint64_t uploadedBytes() const { return uploadedBytes_; }

private:
    struct Member {
        std::size_t blas = 0;
        shader::DeformJob job{};
        std::uint32_t firstShift = 0;  // Where its morph targets start among the rigs.
        Revision mesh = 0;
        Revision pose = 0;
    };
    // As many BLASes as one binding of each table can reach.
    struct Batch {
        std::vector<Member> members;
        std::array<Range, 3> rows;  // Of the attributes, the primitives and the nodes.
        std::vector<std::uint32_t> widestLevels;
        Buffer jobs;
        Buffer poses;
        Buffer rigs;
        DescriptorSet set;
    };
    class BatchWriter;

    void makeBatches(const PackedGeometry& geometry, const PlaceOf& placeOf);
    void finishBatch(BatchWriter& writer);
    void record(Batch& batch, const PackedGeometry& geometry, std::vector<std::size_t>& posed);

    Device& device_;
    Stream& stream_;
    const std::vector<Table>& tables_;
    ShaderCompiler compiler_;
    std::size_t maxStorageBytes_;
    DescriptorSet layout_;  // Like each batch's. The pipelines need one that lasts as long as they do.
    std::vector<ComputePipeline> stages_;
    std::vector<Batch> batches_;
    std::vector<Revision> madeFor_;
    std::uint64_t uploadedBytes_ = 0;
};

}  // namespace raywalk
