#include "gpu/scene/device_scene.h"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace raywalk {
namespace {

#define RW_TABLE_NAME(member, Record, fetch, binding) "the " #member,
constexpr std::array kTableNames{"the BVH's nodes",  "the primitives", "the vertex attributes",        "the instances",
                                 "the small tables", "the textures",   RW_RECORD_TABLES(RW_TABLE_NAME)};
static_assert(kTableNames.size() == shader::kTableCount);

// A software driver's ray queries are slower than our traversal.
bool usesRayQueries(const Device& device, Traversal traversal) {
    if (traversal == Traversal::Hardware && !device.info().rayQuery) {
        throw DeviceError(device.info().name + " has no VK_KHR_ray_query, which hardware traversal needs",
                          Hint::CheckTraversal);
    }
    return traversal == Traversal::Hardware ||
           (traversal == Traversal::Auto && device.info().rayQuery && !device.isSoftware());
}

}  // namespace

DeviceScene::DeviceScene(Device& device, const GpuOptions& options)
    : device_(device),
      options_(options),
      partBits_(std::bit_width(std::min({device.limits().maxTexelBufferElements, options.maxTexels, 1u << 30})) - 1) {
    const bool hardware = usesRayQueries(device, options.traversal);
    tables_.reserve(shader::kTableCount);
    for (std::uint32_t table = 0; table < shader::kTableCount; ++table) {
        VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
        if (hardware && table == shader::kTablePrimitives) usage |= kBuildInputUsage;
        const bool ofWords = table == shader::kTableWords || table == shader::kTableTexels;
        tables_.emplace_back(device, kTableNames.at(table), ofWords, partBits_, usage);
    }
    if (hardware) {
        hardware_ = std::make_unique<HardwareBvh>(device, tables_[shader::kTablePrimitives]);
    } else {
        compute_ = std::make_unique<DeviceBvh>(tables_[shader::kTableNodes], tables_[shader::kTablePrimitives]);
    }
}

bool DeviceScene::fallBackToCompute(const DeviceMemoryError& cause) {
    if (!hardware_ || options_.traversal != Traversal::Auto) return false;
    hardware_.reset();
    Table& primitives = tables_[shader::kTablePrimitives];
    primitives =
        Table(device_, kTableNames[shader::kTablePrimitives], false, partBits_, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    compute_ = std::make_unique<DeviceBvh>(tables_[shader::kTableNodes], primitives);
    revision_ = 0;
    if (options_.onWarning)
        options_.onWarning(fmt::format("using the compute traversal, as ray queries do not fit: {}", cause.what()));
    return true;
}

void DeviceScene::update(const PackedScene& packed) {
    try {
        upload(packed);
    } catch (const DeviceMemoryError& error) {
        if (!fallBackToCompute(error)) throw;
        upload(packed);
    }
}

void DeviceScene::upload(const PackedScene& packed) {
    using namespace shader;
    const PackedGeometry& geometry = packed.geometry;
    if (geometry.revision != revision_) {
        roots_ = hardware_ ? hardware_->update(geometry) : compute_->update(geometry);
        tables_[kTableAttributes].follow(geometry.attributes);
        tables_[kTableInstances].mirror(bytesOf(geometry.instances));
        revision_ = geometry.revision;
    }
    tables_[kTableWords].mirror(bytesOf(packed.words));
    tables_[kTableTexels].follow(packed.texels);
#define RW_FOLLOW_TABLE(member, Record, fetch, binding) tables_[binding].follow(packed.member);
    RW_RECORD_TABLES(RW_FOLLOW_TABLE)
}

std::uint64_t DeviceScene::uploadedBytes() const {
    std::uint64_t bytes = 0;
    for (const Table& table : tables_) bytes += table.uploadedBytes();
    return bytes;
}

}  // namespace raywalk
