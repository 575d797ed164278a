#include "gpu/scene/deformer.h"

#include <map>

#include <fmt/core.h>

#include "core/error.h"
#include "pack/kernel/encoding.h"

// Posing on the device. Each deforming BLAS's bind pose, influences and morph targets are uploaded once, with a list of
// its BVH's nodes by depth. A frame then uploads only joints and weights, and runs shaders/deform/deform.comp in three
// stages: it poses the vertices, copies them into the leaves' triangles, and refits the nodes level by level from the
// deepest up. One dispatch serves all the BLASes of a batch.
namespace raywalk {
namespace {

constexpr std::array kDeformedTables{shader::kTableAttributes, shader::kTablePrimitives, shader::kTableNodes};
constexpr std::size_t kRowAlignment = 256 / sizeof(uvec4);  // The most that a device may ask of a binding.
constexpr std::uint32_t kMaxGroups = 65'535;

using Words = std::vector<std::uint32_t>;

template <typename Plain>
void appendWordsOf(Words& words, const Plain& value) {
    const auto own = std::bit_cast<std::array<std::uint32_t, sizeof(Plain) / 4>>(value);
    words.insert(words.end(), own.begin(), own.end());
}

std::array<const std::vector<vec3>*, 3> listsOf(const MorphTarget& target) {
    return {&target.positions, &target.normals, &target.tangents};
}

std::size_t rigWordsOf(const BlasPose& posing) {
    std::size_t words = 9 * posing.mesh->positions.size() + 2 * posing.deformation->influences.size();
    for (const MorphTarget& target : posing.deformation->targets) {
        for (const auto* list : listsOf(target)) words += 3 * list->size();
    }
    return words;
}

void appendRig(Words& words, const BlasPose& posing) {
    const Mesh& mesh = *posing.mesh;
    const Deformation& deformation = *posing.deformation;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        appendWordsOf(words, posedVertex(mesh, {}, {}, vertex));
        for (std::size_t i = 0; i < deformation.influencesPerVertex; ++i)
            appendWordsOf(words, deformation.influences[vertex * deformation.influencesPerVertex + i]);
    }
    for (const MorphTarget& target : deformation.targets) {
        for (const auto* list : listsOf(target)) {
            for (const vec3 shift : *list) appendWordsOf(words, shift);
        }
    }
}

void appendPose(Words& words, shader::DeformJob& job, std::uint32_t firstShift, const BlasPose& posing) {
    job.joints = std::uint32_t(words.size());
    for (const mat4& joint : posing.pose.joints) appendWordsOf(words, affineOf(joint));
    job.shifts = std::uint32_t(words.size());
    for (std::size_t target = 0; target < posing.pose.weights.size(); ++target) {
        std::uint32_t kind = 0;
        for (const auto* list : listsOf(posing.deformation->targets[target])) {
            const float weight = posing.pose.weights[target];
            if (weight != 0 && !list->empty())
                words.insert(words.end(), {firstShift, kind, shader::floatBitsToUint(weight)});
            firstShift += std::uint32_t(3 * list->size());
            ++kind;
        }
    }
    job.shiftCount = (std::uint32_t(words.size()) - job.shifts) / 3;
}

Range joinedRows(Range rows, Range more) {
    const std::size_t first =
        std::min(rows.count == 0 ? more.first : rows.first, more.first) / kRowAlignment * kRowAlignment;
    return more.count == 0 ? rows : Range{first, std::max(rows.end(), more.end()) - first};
}

}  // namespace

class Deformer::BatchWriter {
public:
    explicit BatchWriter(std::size_t maxBytes) : maxBytes_(maxBytes) {}

    // False if it does not fit.
    bool add(std::size_t index, const Blas& blas, const BlasPlace& place) {
        const BlasPose& posing = *blas.posing;
        const Deformation& deformation = *posing.deformation;
        const std::array rows{joinedRows(batch.rows[0], blas.attributes),
                              joinedRows(batch.rows[1], {3 * place.primitives.first, 3 * place.primitives.count}),
                              joinedRows(batch.rows[2], {5 * place.nodes.first, 5 * place.nodes.count})};
        const std::size_t ownPoseWords = 12 * deformation.jointBounds.size() + 9 * deformation.targets.size();
        const std::size_t rigWords = rigs.size() + (starts_.contains(&deformation) ? 0 : rigWordsOf(posing)) +
                                     place.nodes.count + place.levels.size() + 2;
        const std::size_t maxRows = std::max({rows[0].count, rows[1].count, rows[2].count});
        if (4 * std::max({4 * maxRows, rigWords, poseWords + ownPoseWords}) > maxBytes_ ||
            batch.members.size() == kMaxGroups)
            return false;

        batch.rows = rows;
        poseWords += ownPoseWords;
        const auto [start, isNew] = starts_.try_emplace(&deformation, rigs.size());
        if (isNew) appendRig(rigs, posing);
        const auto vertices = std::uint32_t(posing.mesh->positions.size());
        const shader::DeformJob job{.vertexCount = vertices,
                                    .firstVertexRow = std::uint32_t(blas.attributes.first + blas.triangles.size()),
                                    .firstPrimitive = std::uint32_t(place.primitives.first),
                                    .primitiveCount = std::uint32_t(place.primitives.count),
                                    .bindVertices = start->second,
                                    .influences = deformation.influencesPerVertex,
                                    .levels = addLevels(place.levels)};
        batch.members.push_back({index, job, start->second + vertices * (9 + 2 * job.influences), posing.meshRevision});
        return true;
    }

    Batch batch;
    Words rigs;
    std::size_t poseWords = 0;

private:
    std::uint32_t addLevels(const std::vector<Words>& levels) {
        const auto first = std::uint32_t(rigs.size());
        rigs.insert(rigs.end(), {std::uint32_t(levels.size()), std::uint32_t(first + levels.size() + 2)});
        for (const Words& level : levels) rigs.push_back(rigs.back() + std::uint32_t(level.size()));
        batch.widestLevels.resize(std::max(batch.widestLevels.size(), levels.size()));
        for (std::size_t depth = 0; depth < levels.size(); ++depth) {
            rigs.insert(rigs.end(), levels[depth].begin(), levels[depth].end());
            batch.widestLevels[depth] = std::max(batch.widestLevels[depth], std::uint32_t(levels[depth].size()));
        }
        return first;
    }

    std::size_t maxBytes_;
    std::map<const Deformation*, std::uint32_t> starts_;
};

Deformer::Deformer(Device& device, Stream& stream, const std::vector<Table>& tables,
                   const std::filesystem::path& shaderFolder, std::size_t maxStorageBytes)
    : device_(device), stream_(stream), tables_(tables), compiler_(shaderFolder), maxStorageBytes_(maxStorageBytes) {}

void Deformer::finishBatch(BatchWriter& writer) {
    Batch& batch = batches_.emplace_back(std::move(writer.batch));
    const auto storage = [&](std::size_t bytes) {
        return Buffer(device_, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device, "skins and morph targets");
    };
    batch.jobs = storage(batch.members.size() * sizeof(shader::DeformJob));
    batch.poses = storage(4 * writer.poseWords);
    batch.rigs = storage(4 * writer.rigs.size());
    batch.rigs.upload(bytesOf(writer.rigs));
    uploadedBytes_ += 4 * writer.rigs.size();

    const auto makeSet = [&] {
        return DescriptorSet(device_, {{0}, {1}, {2}, {3}, {4}, {5}}, sizeof(shader::DeformConstants));
    };
    if (stages_.empty()) layout_ = makeSet();
    batch.set = makeSet();
    std::uint32_t binding = 0;
    for (const Buffer* own : {&batch.jobs, &batch.poses, &batch.rigs}) batch.set.setBuffer(binding++, own->handle());
    for (std::size_t table = 0; table < kDeformedTables.size(); ++table) {
        const Range rows = batch.rows.at(table);
        batch.set.setBuffer(binding++, tables_[kDeformedTables.at(table)].buffer().handle(), 0,
                            rows.first * sizeof(uvec4), std::max<std::size_t>(rows.count, 1) * sizeof(uvec4));
    }
    while (stages_.size() <= shader::kDeformNodes) {
        const ShaderOptions options{{{"STAGE", fmt::format("{}u", stages_.size())}}};
        stages_.emplace_back(device_, layout_, compiler_.compile("deform/deform.comp", options), "deforming");
    }
    writer = BatchWriter(maxStorageBytes_);
}

void Deformer::makeBatches(const PackedGeometry& geometry, const PlaceOf& placeOf) {
    stream_.finish();
    batches_.clear();
    BatchWriter writer(maxStorageBytes_);
    for (std::size_t index = 0; index < geometry.blases.size(); ++index) {
        const Blas& blas = geometry.blases[index];
        if (!blas.posing) continue;
        const BlasPlace place = placeOf(index);
        if (writer.add(index, blas, place)) continue;
        if (!writer.batch.members.empty()) finishBatch(writer);
        if (writer.add(index, blas, place)) continue;
        throw DeviceError(fmt::format("a morphed or skinned mesh needs over {} MiB, which is all that {} can bind",
                                      maxStorageBytes_ >> 20, device_.info().name),
                          Hint::UseCpu);
    }
    if (!writer.batch.members.empty()) finishBatch(writer);
}

void Deformer::record(Batch& batch, const PackedGeometry& geometry, std::vector<std::size_t>& posed) {
    std::vector<shader::DeformJob> jobs;
    Words poses;
    std::uint32_t vertices = 0;
    std::uint32_t primitives = 0;
    for (Member& member : batch.members) {
        const Blas& blas = geometry.blases[member.blas];
        if (std::exchange(member.pose, blas.poseRevision) == blas.poseRevision) continue;
        if (std::exchange(member.mesh, blas.posing->meshRevision) != blas.posing->meshRevision) {
            Words rig;
            appendRig(rig, *blas.posing);
            stream_.upload(batch.rigs, bytesOf(rig), VkDeviceSize(4) * member.job.bindVertices);
            uploadedBytes_ += bytesOf(rig).size();
        }
        appendPose(poses, jobs.emplace_back(member.job), member.firstShift, *blas.posing);
        vertices = std::max(vertices, member.job.vertexCount);
        primitives = std::max(primitives, member.job.primitiveCount);
        posed.push_back(member.blas);
    }
    if (jobs.empty()) return;
    stream_.upload(batch.jobs, bytesOf(jobs));
    stream_.upload(batch.poses, bytesOf(poses));
    uploadedBytes_ += bytesOf(jobs).size() + bytesOf(poses).size();
    stream_.timed([&](VkCommandBuffer commands) {
        const auto dispatch = [&](std::uint32_t stage, std::uint32_t items, std::size_t level) {
            const shader::DeformConstants constants{std::uint32_t(batch.rows[0].first),
                                                    std::uint32_t(batch.rows[1].first),
                                                    std::uint32_t(batch.rows[2].first), std::uint32_t(level)};
            const std::uint32_t groups = groupsFor(items, shader::kDeformGroupSize);
            stages_[stage].dispatch(commands, batch.set, &constants, std::min(groups, kMaxGroups),
                                    std::uint32_t(jobs.size()), groupsFor(groups, kMaxGroups));
            fullBarrier(commands);
        };
        dispatch(shader::kDeformVertices, vertices, 0);
        dispatch(shader::kDeformTriangles, primitives, 0);
        for (std::size_t level = batch.widestLevels.size(); level-- > 0;)
            dispatch(shader::kDeformNodes, batch.widestLevels[level], level);
    });
}

std::vector<std::size_t> Deformer::update(const PackedGeometry& geometry, const PlaceOf& placeOf) {
    std::vector<Revision> revisions;
    for (const Blas& blas : geometry.blases) {
        if (blas.posing) revisions.push_back(blas.revision);
    }
    for (const std::uint32_t table : kDeformedTables) revisions.push_back(tables_[table].allocation());
    if (revisions != madeFor_) {
        madeFor_.clear();
        makeBatches(geometry, placeOf);
        madeFor_ = std::move(revisions);
    }
    std::vector<std::size_t> posed;
    for (Batch& batch : batches_) record(batch, geometry, posed);
    return posed;
}

}  // namespace raywalk
