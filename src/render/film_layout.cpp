#include "render/film_layout.h"

namespace raywalk {

FilmLayout::FilmLayout(const RenderSettings& settings, const FilmSubset& subset) {
    const Rect region = subset.region.value_or(Rect{0, 0, settings.size.width, settings.size.height});
    const int extra = filmSize(settings).width - settings.size.width;
    bounds_ = {region.x, region.y, region.width + extra, region.height + extra};
    size_ = {bounds_.width, bounds_.height};
    tiling_ = {.corner = uvec2(bounds_.x, bounds_.y), .shardCount = std::uint32_t(subset.shardCount)};
    if (subset.shardCount == 1) return;

    constexpr std::uint32_t kShift = shader::kShardTileShift;
    const uvec2 first = tiling_.corner >> kShift;
    const uvec2 last = (tiling_.corner + uvec2(bounds_.width, bounds_.height) - 1u) >> kShift;
    const std::uint32_t across = tiling_.tilesAcross = last.x - first.x + 1;
    tiling_.firstRun = (first.y * across + first.x) / tiling_.shardCount;
    const std::uint32_t runs = (last.y * across + last.x) / tiling_.shardCount - tiling_.firstRun + 1;
    size_ = {int(std::min(runs, across) << kShift), int(groupsFor(runs, across) << kShift)};
}

}  // namespace raywalk
