#include "render/film_subset.h"

#include <algorithm>

namespace raywalk {
namespace {

constexpr int kShardTileSide = 1 << shader::kShardTileShift;

// Each run of `shardCount` tiles gives every shard one. Shifting the runs at random keeps a shard from owning columns.
int shardOfTile(int tile, int shardCount) {
    std::uint32_t shift = std::uint32_t(tile / shardCount) * 0x9e3779b9u;
    shift = (shift ^ shift >> 15) * 0x85ebca6bu >> 8;
    return int((std::uint32_t(tile) + shift) % std::uint32_t(shardCount)) + 1;
}

}  // namespace

Rect coveredRect(const RenderSettings& settings, const FilmSubset& subset) {
    Rect rect = subset.region.value_or(Rect{0, 0, settings.size.width, settings.size.height});
    if (settings.rows) {
        const int last = std::min(rect.y + rect.height - 1, settings.rows->last);
        rect.y = std::max(rect.y, settings.rows->first);
        rect.height = last + 1 - rect.y;
    }
    if (rect.height <= 0) return {};
    const int extra = filmSize(settings).width - settings.size.width;
    return {rect.x, rect.y, rect.width + extra, rect.height + extra};
}

std::vector<PixelId> coveredPixels(const RenderSettings& settings, const FilmSubset& subset) {
    const Rect rect = coveredRect(settings, subset);
    const int right = rect.x + rect.width;
    const int bottom = rect.y + rect.height;
    const int tilesAcross = (right - 1) / kShardTileSide - rect.x / kShardTileSide + 1;
    std::vector<PixelId> pixels;
    for (int top = rect.y - rect.y % kCellSide; top < bottom; top += kCellSide) {
        for (int left = rect.x - rect.x % kCellSide; left < right; left += kCellSide) {
            const int tile = top / kShardTileSide * tilesAcross + left / kShardTileSide;
            if (shardOfTile(tile, subset.shardCount) != subset.shard) continue;
            for (int y = std::max(top, rect.y); y < std::min(top + kCellSide, bottom); ++y) {
                for (int x = std::max(left, rect.x); x < std::min(left + kCellSide, right); ++x) {
                    pixels.push_back(pixelId(x, y));
                }
            }
        }
    }
    return pixels;
}

}  // namespace raywalk
