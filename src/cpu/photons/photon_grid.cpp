#include "cpu/photons/photon_grid.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace raywalk {
namespace {

// A lookup goes by the axis that is nearest to its normal, at a cosine of 0.577 or more. Photons also go to axes a
// little farther off, so that a curved surface shows no seam.
constexpr float kMinFacing = 0.4f;
// How far a lookup in the coarsest tier reaches, in cells of the finest.
constexpr float kLookupReach = 14;
// A cell with no more photons would show as a dot, so its light goes on to the next tier. Of a fuller cell's, a part
// goes on that falls with the square of the count.
constexpr double kSparsePhotons = 4;
constexpr std::size_t kFirstEntries = 1024;

vec3 withAxisInPlace(vec3 v, std::uint32_t side) {
    return side < 2 ? vec3(v.z, v.x, v.y) : side < 4 ? vec3(v.y, v.z, v.x) : v;
}

}  // namespace

PhotonGrid::PhotonGrid(vec3 eye, float nearRange, float cellAngle) : entries_(kFirstEntries) {
    map_.eye = eye;
    map_.nearRange = nearRange;
    map_.cellAngle = cellAngle;
}

float PhotonGrid::widthOf(std::uint32_t level) const {
    float width = shader::photonCellWidth(level, map_.cellAngle);
    for (std::uint32_t tier = 0; tier < tier_; ++tier) width *= shader::kPhotonTierRatio;
    return width;
}

// Each level and each side is a whole estimate of its own, so a photon goes to all whose lookups can reach it.
void PhotonGrid::add(const Landing& landing) {
    const vec3 offset = landing.position - map_.eye;
    const float range = std::max(glm::length(offset), map_.nearRange);
    if (!shader::isFinite(landing.flux) || landing.flux == vec3(0) || !(range < 1e18f)) return;
    const std::uint32_t own = shader::photonLevel(range);
    for (std::uint32_t level = std::max(own - 1, shader::photonLevel(map_.nearRange)); level <= own + 1; ++level) {
        const float nearest = shader::photonCellWidth(level, 1);
        const float reach = kLookupReach * widthOf(level);
        if (range + reach < nearest || range - reach > 2 * nearest) continue;
        for (int axis = 0; axis < 3; ++axis) {
            const float facing = std::abs(landing.normal[axis]);
            if (facing < kMinFacing) continue;
            const std::uint32_t side = 2 * axis + (landing.normal[axis] < 0 ? 1 : 0);
            // A slanted surface has more area in a cell, by the inverse of that cosine.
            const vec3 light = landing.flux * facing;
            const double weight = shader::maxComponent(glm::abs(light));
            add({level, side, shader::withAxisLast(offset, side), shader::withAxisLast(landing.normal, side),
                 landing.direction, light, weight, weight * weight});
        }
    }
}

std::uint32_t& PhotonGrid::entryOf(std::uint64_t key) {
    std::size_t index = (key * 0x9e3779b97f4a7c15u) >> 32;
    for (;; ++index) {
        std::uint32_t& entry = entries_[index & (entries_.size() - 1)];
        if (entry == 0 || cells_[entry - 1].key == key) return entry;
    }
}

void PhotonGrid::add(const Deposit& deposit) {
    if (!(deposit.weight > 0)) return;
    const float width = widthOf(deposit.level);
    const vec2 column = shader::floor(vec2(deposit.place) / width);
    const float layer = shader::floor(2 * shader::depthAtMiddle(deposit.place, deposit.normal, column, width) / width);
    const std::uint64_t key = std::uint64_t(std::int64_t(column.x) & 0xfffff) << 44 |
                              std::uint64_t(std::int64_t(column.y) & 0xfffff) << 24 |
                              std::uint64_t(std::int64_t(layer) & 0x1fff) << 11 | deposit.level << 3 | deposit.side;
    std::uint32_t& entry = entryOf(key);
    if (entry == 0) {
        cells_.push_back({key, column, deposit});
        entry = std::uint32_t(cells_.size());
        if (2 * cells_.size() < entries_.size()) return;
        entries_.assign(2 * entries_.size(), 0);
        for (std::uint32_t index = 0; index < cells_.size(); ++index) entryOf(cells_[index].key) = index + 1;
        return;
    }
    Deposit& sum = cells_[entry - 1].sum;
    sum.light += deposit.light;
    sum.weight += deposit.weight;
    sum.squares += deposit.squares;
    const auto fraction = float(deposit.weight / sum.weight);
    sum.place += fraction * (deposit.place - sum.place);
    sum.normal += fraction * (deposit.normal - sum.normal);
    if (shader::fractionOf(shader::mixBits(++deposits_)) < fraction) sum.direction = deposit.direction;
}

shader::PhotonMap PhotonGrid::finish(std::vector<shader::PhotonCell>& table) {
    std::vector<shader::PhotonCell> filled;
    Aabb bounds;
    while (!cells_.empty()) {
        const std::vector<Cell> cells = std::exchange(cells_, {});
        entries_.assign(kFirstEntries, 0);
        std::vector<Deposit> sparse;
        for (const auto& [key, column, sum] : cells) {
            // Photons of unequal weights count as fewer: Kish's effective sample size.
            const double count = sum.weight * sum.weight / sum.squares;
            const double passed =
                tier_ + 1 < shader::kPhotonTiers ? std::pow(std::min(kSparsePhotons / count, 1.0), 2) : 0;
            if (passed > 0) {
                Deposit& part = sparse.emplace_back(sum);
                part.light *= passed;
                part.weight *= passed;
                part.squares *= passed;
            }
            if (passed == 1) continue;
            const float width = widthOf(sum.level);
            filled.push_back({vec3(sum.light * ((1 - passed) / (double(width) * width))),
                              shader::photonKey(sum.level, sum.side, tier_, column), sum.direction,
                              shader::depthAtMiddle(sum.place, sum.normal, column, width)});
            bounds.add(Aabb::around(map_.eye + withAxisInPlace(sum.place, sum.side), vec3(3 * width)));
        }
        ++tier_;
        for (const Deposit& part : sparse) add(part);
    }
    if (filled.empty()) return {};

    // Most lookups find nothing, and a sparse table tells them so at once. Probing runs on past its end.
    const int bits = std::bit_width(3 * filled.size());
    map_.firstCell = std::uint32_t(table.size());
    map_.shift = 32 - bits;
    map_.lower = bounds.lower;
    map_.upper = bounds.upper;
    table.resize(table.size() + (std::size_t(1) << bits) + 1);
    for (const shader::PhotonCell& cell : filled) {
        std::size_t index = map_.firstCell + (cell.key >> map_.shift);
        while (table[index].key != 0) ++index;
        table[index] = cell;
        if (index + 1 == table.size()) table.emplace_back();
    }
    return map_;
}

}  // namespace raywalk
