#include "render/film_edits.h"

#include <algorithm>

#include "render/film_subset.h"

namespace raywalk {

void fillHoles(Film& film, Rect rect) {
    rect.x -= film.layout.bounds().x;
    rect.y -= film.layout.bounds().y;
    const auto isHole = [&](ivec2 at) {
        const bool inside =
            at.x >= rect.x && at.x < rect.x + rect.width && at.y >= rect.y && at.y < rect.y + rect.height;
        return inside && film.color.at(at.x, at.y).w == 0;
    };
    std::vector<PixelId> filled;
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
        for (int x = rect.x; x < rect.x + rect.width; ++x) {
            if (!isHole({x, y})) filled.push_back(pixelId(x, y));
        }
    }
    // Breadth first from every sampled pixel at once, so each hole is reached from the nearest.
    const std::size_t area = Size{rect.width, rect.height}.area();
    for (std::size_t next = 0; next < filled.size() && filled.size() < area; ++next) {
        const ivec2 from = pixelPosition(filled[next]);
        for (const ivec2 step : {ivec2(1, 0), ivec2(0, 1), ivec2(-1, 0), ivec2(0, -1)}) {
            const ivec2 to = from + step;
            if (!isHole(to)) continue;
            for (const auto aov : kFilmAovs) {
                if (!(film.*aov).empty()) (film.*aov).at(to.x, to.y) = (film.*aov).at(from.x, from.y);
            }
            filled.push_back(pixelId(to.x, to.y));
        }
    }
}

}  // namespace raywalk
