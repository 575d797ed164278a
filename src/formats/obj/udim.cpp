#include "formats/obj/udim.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/limits.h"
#include "core/text.h"
#include "formats/text/text_reader.h"

namespace raywalk::obj {
namespace {

constexpr int kFirstUdim = 1001, kUdimColumns = 10, kUdimRows = 10;

ivec2 udimSquare(int number) {
    return {(number - kFirstUdim) % kUdimColumns, (number - kFirstUdim) / kUdimColumns};
}

struct UdimGrid {
    explicit UdimGrid(const std::map<int, std::filesystem::path>& tiles) {
        for (const auto& [number, file] : tiles) {
            lowest = glm::min(lowest, udimSquare(number));
            highest = glm::max(highest, udimSquare(number));
        }
    }

    [[nodiscard]] ivec2 count() const { return highest - lowest + 1; }
    // A tile's place in the atlas, counted from the top left.
    [[nodiscard]] ivec2 cellOf(int number) const {
        return {udimSquare(number).x - lowest.x, highest.y - udimSquare(number).y};
    }

    ivec2 lowest{kUdimColumns, kUdimRows}, highest{0};
};

// The mean of the tile's texels under one of the cell's.
vec4 udimTexel(const TextureImage& tile, ivec2 texel, ivec2 cell) {
    const ivec2 size(tile.size().width, tile.size().height);
    const ivec2 first = texel * size / cell, end = glm::max((texel + 1) * size / cell, first + 1);
    vec4 sum(0);
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) sum += tile.value(std::size_t(y) * size.x + x);
    }
    return sum / float((end.x - first.x) * (end.y - first.y));
}

// Squares without a tile take the first tile's first texel, which leaves the map's kind as it looks.
template <typename Pixel, typename Convert>
Image<Pixel> joinedUdims(const std::map<int, const TextureImage*>& tiles, const UdimGrid& grid, ivec2 cell,
                         const Convert& convert) {
    Image<Pixel> atlas({cell.x * grid.count().x, cell.y * grid.count().y}, convert(tiles.begin()->second->value(0)));
    for (const auto& [number, tile] : tiles) {
        const ivec2 corner = grid.cellOf(number) * cell;
        for (int y = 0; y < cell.y; ++y) {
            for (int x = 0; x < cell.x; ++x)
                atlas.at(corner.x + x, corner.y + y) = convert(udimTexel(*tile, {x, y}, cell));
        }
    }
    return atlas;
}

}  // namespace

std::map<int, std::filesystem::path> findUdimTiles(
    std::string_view name, const FileFinder& files,
    const std::function<std::filesystem::path(const std::string&)>& find) {
    constexpr std::string_view kToken = "<udim>";
    std::map<int, std::filesystem::path> tiles;
    const std::size_t at = lowerCase(name).find(kToken);
    for (int number = kFirstUdim; at != std::string::npos && number < kFirstUdim + kUdimColumns * kUdimRows; ++number) {
        std::filesystem::path file = find(std::string(name).replace(at, kToken.size(), std::to_string(number)));
        if (files.exists(file)) tiles.emplace(number, std::move(file));
    }
    return tiles;
}

void UdimAtlases::apply(MtlMap& map, LoadedScene& report) {
    std::vector<TextureRequest> requests;
    requests.reserve(map.tiles.size());
    for (const auto& [number, file] : map.tiles) requests.push_back({file, map.request.namedAt});
    const std::vector<TextureCache::Handle> images = textures_.load(requests, report);
    std::map<int, const TextureImage*> tiles;
    std::vector<const TextureImage*> sources;
    std::uint64_t digest = 0;
    ivec2 cell(1);
    for (const auto& [number, file] : map.tiles) {
        const TextureImage* const image = sources.emplace_back(images[sources.size()].get());
        digest = hashValues(&number, 1, digest);
        if (image == nullptr) continue;
        tiles[number] = image;
        cell = glm::max(cell, ivec2(image->size().width, image->size().height));
    }
    if (tiles.empty()) return;

    const UdimGrid grid(map.tiles);
    TextureCache::Handle& atlas = atlases_[map.tiles.begin()->second];
    if (!atlas) {
        const ivec2 largest = std::exchange(cell, glm::min(cell, limits::kTextureSide / grid.count()));
        if (cell != largest) {
            report.warnings.push_back(located(
                map.request.namedAt, fmt::format("the tiles of {} are reduced to {} x {}, to fit into one image",
                                                 quote(map.request.file.filename().string()), cell.x, cell.y)));
        }
        const TextureRequest request{
            modelFile_, map.request.namedAt, firstIndex_ + int(atlases_.size()) - 1, {}, digest};
        atlas = textures_.derive(
            request, sources, {cell.x * grid.count().x, cell.y * grid.count().y}, [&]() -> StoredImage {
                if (tiles.begin()->second->ldr.empty())
                    return joinedUdims<vec3>(tiles, grid, cell, [](vec4 value) { return vec3(value); });
                return joinedUdims<Rgba8>(
                    tiles, grid, cell, [](vec4 value) { return Rgba8(glm::clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f); });
            });
    }
    map.map.image = atlas;
    // The mesh's v is flipped, so the top of the highest row lies at -highest.
    map.map.scale /= vec2(grid.count());
    map.map.offset = (map.map.offset + vec2(-grid.lowest.x, grid.highest.y)) / vec2(grid.count());
    map.map.wrapU = map.map.wrapV = Wrap::Clamp;
}

}  // namespace raywalk::obj
