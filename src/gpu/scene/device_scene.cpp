#include "gpu/scene/device_scene.h"
#include "gpu/traversal_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace raywalk {
namespace {

#define RW_TABLE_NAME(member, Record, fetch, binding) "the " #member,
constexpr std::array kTableNames{"the BVH's nodes",  "the primitives", "the vertex attributes",        "the instances",
                                 "the small tables", "the textures",   RW_RECORD_TABLES(RW_TABLE_NAME)};
static_assert(kTableNames.size() == shader::kTableCount);
constexpr auto kMapTable =
    std::uint32_t(std::ranges::find(kTableNames, std::string_view("the maps")) - kTableNames.begin());

}  // namespace

DeviceScene::DeviceScene(Device& device, Stream& stream, const GpuOptions& options)
    : device_(device),
      stream_(stream),
      options_(options),
      chunkBits_(std::bit_width(std::min({device.limits().maxTexelBufferElements, options.maxTexels, 1u << 30})) - 1) {
    const bool hardware = resolveTraversal(device.info(), options.traversal) == Traversal::Hardware;
    tables_.reserve(shader::kTableCount);
    for (std::uint32_t table = 0; table < shader::kTableCount; ++table) {
        tables_.push_back(emptyTable(table, hardware && table == shader::kTablePrimitives ? kBuildInputUsage : 0));
    }
    // A software driver's samplers gain nothing over our filtering.
    if (device.info().descriptorIndexing && !device.isSoftware() && options.maxImages > 0)
        textures_ = std::make_unique<HardwareTextures>(device, options.maxImages, options.maxSamplers);
    if (hardware) {
        hardware_ = std::make_unique<HardwareBvh>(device, stream, tables_[shader::kTableNodes],
                                                  tables_[shader::kTablePrimitives]);
    } else {
        compute_ = std::make_unique<DeviceBvh>(tables_[shader::kTableNodes], tables_[shader::kTablePrimitives]);
    }
}

Table DeviceScene::emptyTable(std::uint32_t binding, VkBufferUsageFlags usage) const {
    const bool ofWords = binding == shader::kTableWords || binding == shader::kTableTexels;
    return {device_,
            stream_,
            kTableNames.at(binding),
            ofWords,
            chunkBits_,
            usage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
            std::min(device_.limits().maxStorageBufferRange, options_.maxStorageBytes)};
}

void DeviceScene::clearTable(std::uint32_t binding) {
    stream_.finish();
    clearedBytes_ += tables_[binding].uploadedBytes();
    tables_[binding] = emptyTable(binding);
}

void DeviceScene::warn(const std::string& text) const {
    if (options_.onWarning) options_.onWarning(text);
}

bool DeviceScene::fallBackToCompute(const DeviceMemoryError& cause) {
    if (!hardware_ || options_.traversal != Traversal::Auto) return false;
    stream_.finish();
    hardware_.reset();
    clearTable(shader::kTableNodes);
    clearTable(shader::kTablePrimitives);
    compute_ = std::make_unique<DeviceBvh>(tables_[shader::kTableNodes], tables_[shader::kTablePrimitives]);
    revision_ = 0;
    warn(fmt::format("using the compute traversal, as ray queries do not fit: {}", cause.what()));
    return true;
}

std::vector<Revision> DeviceScene::allocations() const {
    std::vector<Revision> all{hardware_ ? hardware_->topAllocation() : 0};
    for (const Table& table : tables_) all.push_back(table.allocation());
    return all;
}

bool DeviceScene::update(const PackedScene& packed) {
    const std::vector<Revision> before = allocations();
    try {
        upload(packed);
    } catch (const DeviceMemoryError& error) {
        if (!fallBackToCompute(error)) throw;
        upload(packed);
    }
    return allocations() != before;
}

void DeviceScene::uploadGeometry(const PackedGeometry& geometry) {
    roots_ = hardware_ ? hardware_->updateBottom(geometry) : compute_->update(geometry);
    tables_[shader::kTableAttributes].follow(geometry.attributes);
    tables_[shader::kTableInstances].mirror(bytesOf(geometry.instances));
    if (!deformer_ && std::ranges::any_of(geometry.blases, [](const Blas& blas) { return blas.posing != nullptr; })) {
        deformer_ =
            std::make_unique<Deformer>(device_, stream_, tables_, options_.shaderFolder,
                                       std::min(device_.limits().maxStorageBufferRange, options_.maxStorageBytes));
    }
    const auto placeOf = [&](std::size_t blas) {
        return compute_ ? compute_->placeOf(blas) : BlasPlace{geometry.blases[blas].primitives};
    };
    const std::vector<std::size_t> posed =
        deformer_ ? deformer_->update(geometry, placeOf) : std::vector<std::size_t>();
    if (hardware_) hardware_->updateTop(geometry, posed);
}

void DeviceScene::upload(const PackedScene& packed) {
    using namespace shader;
    const PackedGeometry& geometry = packed.geometry;
    if (geometry.revision != revision_) {
        uploadGeometry(geometry);
        revision_ = geometry.revision;
    }
    tables_[kTableWords].mirror(bytesOf(packed.words));
    uploadTextures(packed);
#define RW_FOLLOW_TABLE(member, Record, fetch, binding) \
    if ((binding) != kMapTable) tables_[binding].follow(packed.member);
    RW_RECORD_TABLES(RW_FOLLOW_TABLE)
}

void DeviceScene::uploadTextures(const PackedScene& packed) {
    if (textures_) {
        const std::optional<std::string> misfit = textures_->update(packed);
        if (misfit && imagesFit_) warn("filtering textures in the shader, which is slower: " + *misfit);
        if (!misfit && !imagesFit_) clearTable(shader::kTableTexels);
        imagesFit_ = !misfit;
    }
    const bool sampled = textures_ && imagesFit_;
    if (!sampled) tables_[shader::kTableTexels].follow(packed.texels);
    tables_[kMapTable].mirror(bytesOf(sampled ? textures_->maps() : packed.maps.items()));
}

std::span<const VkDescriptorImageInfo> DeviceScene::images() const {
    if (!textures_) return {};
    return textures_->descriptors();
}

std::span<const VkDescriptorImageInfo> DeviceScene::samplers() const {
    if (!textures_) return {};
    return textures_->samplers();
}

std::uint64_t DeviceScene::uploadedBytes() const {
    std::uint64_t bytes = clearedBytes_ + (textures_ ? textures_->uploadedBytes() : 0);
    if (deformer_) bytes += deformer_->uploadedBytes();
    for (const Table& table : tables_) bytes += table.uploadedBytes();
    return bytes;
}

}  // namespace raywalk
