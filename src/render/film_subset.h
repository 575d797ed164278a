#pragma once

#include <optional>
#include <vector>

#include "render/renderer.h"

namespace raywalk {

using shader::kCellSide;

// The film positions that the region and the settings' rows need; it may be empty.
[[nodiscard]] Rect coveredRect(const RenderSettings& settings, const FilmSubset& subset);

// The positions in coveredRect() that belong to the shard, cell by cell. Shards take turns in tiles, to cost alike.
[[nodiscard]] std::vector<PixelId> coveredPixels(const RenderSettings& settings, const FilmSubset& subset);

[[nodiscard]] constexpr bool inSameCell(PixelId first, PixelId second) {
    return ((first ^ second) & ~pixelId(kCellSide - 1, kCellSide - 1)) == 0;
}

}  // namespace raywalk
