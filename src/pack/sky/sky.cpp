#include "pack/sky/sky.h"

#include <algorithm>

#include "pack/kernel/kernel.h"
#include "pack/lights/alias_table.h"
#include "pack/sky/studio_sky.h"

namespace raywalk {
namespace {

constexpr double kDimSkyWeight = 0.125;

// What a white matte surface shows under the open sky, facing along each axis.
void addSkyAmbient(PackedScene& packed, float fraction, const std::optional<SkySun>& sun) {
    constexpr int kRows = SkySun::kRestSize.height;
    shader::Kernel kernel(packed);
    vec4 sums[6] = {};
    for (int row = 0; row < kRows; ++row) {
        for (int column = 0; column < 2 * kRows; ++column) {
            const vec3 direction = kernel.skyDirection((vec2(column, row) + 0.5f) / vec2(2 * kRows, kRows));
            const vec3 radiance =
                sun ? packed.world.skyTop * sun->rest.at(column, row) : kernel.skyRadiance(direction, kPi / kRows);
            const vec4 light = vec4(radiance, 1) * std::hypot(direction.x, direction.z);
            for (int axis = 0; axis < 3; ++axis) {
                sums[2 * axis + (direction[axis] < 0 ? 1 : 0)] += light * std::abs(direction[axis]);
            }
        }
    }
    for (int side = 0; side < 6; ++side) packed.world.ambientByAxis[side] += fraction * sums[side] / sums[side].w;
}

// The finest level that is small enough to tabulate quickly.
std::size_t aliasLevel(const MipChain& image) {
    std::size_t level = 0;
    while (image.levelSize(level).area() > std::size_t(1024) * 512) ++level;
    return level;
}

}  // namespace

std::optional<TexelKey> texelKeyOf(const Sky& sky) {
    if (sky.kind == SkyKind::Studio) return TexelKey{studioImage(sky.preset), TexelUse::Sky};
    if (sky.kind != SkyKind::Image || !sky.image) return std::nullopt;
    return TexelKey{sky.image, sky.srgb ? TexelUse::SrgbSky : TexelUse::Sky};
}

std::optional<SkySun> sunOfMap(const PackedScene& packed, const MipChain& image) {
    const std::size_t level = aliasLevel(image);
    ImageF map(image.levelSize(level));
    shader::Kernel kernel(packed);
    for (std::size_t i = 0; i < map.pixels.size(); ++i)
        map.pixels[i] = kernel.sharedExponentTexel(packed.texels[image.starts[level] + i]);
    return findSkySun(map);
}

std::optional<Light> packSky(PackedScene& packed, const Scene& scene, const TexelStore& texels,
                             const std::optional<SkySun>& sun) {
    const Sky& sky = scene.sky;
    shader::World& world = packed.world;
    const bool shaped = sky.kind == SkyKind::Gradient || sky.kind == SkyKind::Skyline;
    world.skyTop = sky.intensity * sky.color;
    world.skyHorizon = sky.intensity * (shaped ? sky.horizon : sky.color);
    world.skyGround = sky.intensity * (shaped ? sky.ground : sky.color);
    world.skyTurn = shader::fract(sky.rotationDegrees / 360);
    world.skyAmbient = sky.ambientFraction();
    if (sky.kind == SkyKind::Skyline) {
        world.firstSkylineHeight = std::uint32_t(packed.words.size());
        for (const float height : sky.skyline) packed.words.push_back(shader::floatBitsToUint(height));
        if (sky.skyline.empty()) packed.words.push_back(0);
        world.skylineCount = std::uint32_t(packed.words.size()) - world.firstSkylineHeight;
        packed.features.skyline = true;
    }
    if (const auto key = texelKeyOf(sky)) {
        const MipChain& chain = texels.find(*key);
        world.skyTop = vec3(sky.intensity * chain.scale);
        world.environmentFirstLevel = std::uint32_t(packed.words.size());
        world.environmentSize = chain.packedSize();
        world.environmentLastLevel = std::uint32_t(chain.starts.size() - 1);
        packed.words.insert(packed.words.end(), chain.starts.begin(), chain.starts.end());
        packed.features.environmentMap = true;
    }
    std::ranges::fill(world.ambientByAxis, vec4(scene.ambient, 0));
    if (world.skyAmbient != 0) addSkyAmbient(packed, world.skyAmbient, sun);
    if (world.skyAmbient == 0 || !sun) return std::nullopt;
    world.sunDirection = shader::Kernel(packed).skyDirection(sun->place);
    world.sunCeiling = sun->ceiling * world.skyTop.x;
    return Light{.source = DirectionalLight{sun->radiusDegrees},
                 .color = sun->irradiance * world.skyTop,
                 .intensity = world.skyAmbient,
                 .direction = -world.sunDirection};
}

uvec2 environmentCells(const MipChain& image) {
    const Size size = image.levelSize(aliasLevel(image));
    return {size.width, size.height};
}

float packEnvironmentAliases(PackedScene& packed, const MipChain& image) {
    const std::size_t level = aliasLevel(image);
    const Size size = image.levelSize(level);
    shader::Kernel kernel(packed);
    Image<float> light(size);
    for (std::size_t i = 0; i < size.area(); ++i) {
        light.pixels[i] = shader::maxComponent(kernel.sharedExponentTexel(packed.texels[image.starts[level] + i]));
    }
    // Bilinear filtering spreads an eighth of each texel into its neighbours.
    Image<vec2> cells(size);  // Their light and their area.
    glm::dvec2 sums(0);
    for (int y = 0; y < size.height; ++y) {
        const float area = std::sin(kPi * (float(y) + 0.5f) / float(size.height));
        for (int x = 0; x < size.width; ++x) {
            const int left = x == 0 ? size.width - 1 : x - 1;
            const int right = x + 1 == size.width ? 0 : x + 1;
            const auto across = [&](int row) {
                return light.at(left, row) + 6 * light.at(x, row) + light.at(right, row);
            };
            cells.at(x, y) =
                area * vec2(across(std::max(y - 1, 0)) + 6 * across(y) + across(std::min(y + 1, size.height - 1)), 1);
            sums += cells.at(x, y);
        }
    }
    std::vector<float> excesses;
    std::vector<std::uint32_t> bright;
    double excess = 0;
    for (std::uint32_t cell = 0; cell < cells.pixels.size(); ++cell) {
        const auto own = float(cells.pixels[cell].x - sums.x / sums.y * cells.pixels[cell].y);
        if (own <= 0) continue;
        excess += excesses.emplace_back(own);
        bright.push_back(cell);
    }
    // A path's last hit has no ray to find the dim cells with.
    const double dim = kDimSkyWeight * (sums.x - excess);
    const float even = bright.empty() ? 1 : std::max(float(dim / (dim + excess)), 0.01f);
    std::vector<shader::SkyCell>& table = packed.environmentAliases.edit();
    table.clear();
    for (const vec2 cell : cells.pixels) table.push_back({.pmf = float(even * cell.y / sums.y)});
    if (bright.empty()) return even;
    auto cell = bright.begin();
    for (const shader::AliasEntry& entry : aliasTable(excesses)) {
        table[*cell].pmf += (1 - even) * entry.pmf;
        table.push_back({.threshold = entry.threshold, .cell = *cell++, .alias = bright[entry.alias]});
    }
    return even;
}

}  // namespace raywalk
