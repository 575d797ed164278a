#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>

#include "core/named.h"
#include "image/image.h"

namespace raywalk {

// A decoded image, shared and never changed. Its pixels are those of a StoredImage.
struct TextureImage {
    std::filesystem::path file;
    int embeddedIndex = -1;  // Which image of `file`, where that is a model that holds its own.
    Image8 ldr;
    ImageF hdr;
    Image8 lowBytes;
    Image<float> alpha;

    [[nodiscard]] Size size() const { return ldr.empty() ? hdr.size : ldr.size; }
    // Whether it has more than 8 bits a channel.
    [[nodiscard]] bool isDeep() const { return !hdr.empty() || !lowBytes.empty(); }
    // Whether any pixel is less than opaque. It looks at them all.
    [[nodiscard]] bool hasAlpha() const {
        return !alpha.empty() || std::ranges::any_of(ldr.pixels, [](Rgba8 pixel) { return pixel.a < 255; });
    }
    // As stored, with the highest level as 1.
    [[nodiscard]] vec4 value(std::size_t pixel) const {
        if (ldr.empty()) return {hdr.pixels[pixel], alpha.empty() ? 1 : alpha.pixels[pixel]};
        const vec4 high(ldr.pixels[pixel]);
        return lowBytes.empty() ? high / 255.0f : (256.0f * high + vec4(lowBytes.pixels[pixel])) / 65'535.0f;
    }
};

// A ripple in space. The scene's waves bend normals, and together make the noise of the solid textures.
struct Wave {
    vec3 center{0};
    float wavelength = 1;
    float amplitude = 0.2f;
    float damping = 1;  // Factor per half wavelength.
    float phase = 0;    // 1 is a quarter of a period.

    bool operator==(const Wave&) const = default;
};

// Solid textures: functions of the position in the world. Each names the fields of Pattern that it reads.
enum class PatternKind {
    None,
    Checker,  // color in odd cells; size (0 drops an axis), offset (added to the position).
    Edges,    // color along the vertical edges of cells; size, offset, width.
    Brick,    // color in the mortar; size (of one brick), offset.
    Rainbow,  // Hue by height; start, range (the height of one full turn).
    Mottled,  // The material's colour times noise.
    Marble,   // color, frequency, turbulence, squeeze.
    Wood,     // color, strength, frequency, turbulence, squeeze.
    Blend,    // color, start, range.
    Snow,     // color, start, range, strength, threshold.
    Grain,    // Wood along x: color in its rings; size (of its figure), offset.
    Veins,    // Marble: color in its veins; size, offset.
    Speckle,  // Granite: color in its grains; size, offset.
    Ripples,  // Bends the normal; wave.
    Pebbles,  // Bends the normal; strength, frequency.
};
inline constexpr auto kPatternKinds = std::to_array<Named<PatternKind>>({
    {PatternKind::None, "none", "None"},
    {PatternKind::Checker, "checker", "Checker"},
    {PatternKind::Edges, "edges", "Edges"},
    {PatternKind::Brick, "brick", "Brick"},
    {PatternKind::Rainbow, "rainbow", "Rainbow"},
    {PatternKind::Mottled, "mottled", "Mottled"},
    {PatternKind::Marble, "marble", "Marble"},
    {PatternKind::Wood, "wood", "Wood"},
    {PatternKind::Blend, "blend", "Blend"},
    {PatternKind::Snow, "snow", "Snow"},
    {PatternKind::Grain, "grain", "Grain"},
    {PatternKind::Veins, "veins", "Veins"},
    {PatternKind::Speckle, "speckle", "Speckle"},
    {PatternKind::Ripples, "ripples", "Ripples"},
    {PatternKind::Pebbles, "pebbles", "Pebbles"},
});

struct Pattern {
    PatternKind kind = PatternKind::None;
    vec3 color{1};
    vec3 size{1};
    vec3 offset{0};
    float width = 0.04f;
    float frequency = 1;
    float turbulence = 1;
    float strength = 1;
    int squeeze = 0;
    float start = 0;
    float range = 1;
    float threshold = 1;
    int wave = -1;  // An index into Scene::waves; -1 sums them all.

    [[nodiscard]] bool isNoise() const { return kind >= PatternKind::Grain && kind <= PatternKind::Speckle; }
    bool operator==(const Pattern&) const = default;
};

}  // namespace raywalk
