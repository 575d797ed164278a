#include "formats/dbw/materials.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/limits.h"
#include "formats/dbw/settings.h"

namespace raywalk::dbw {
namespace {

// The command whose entries each ten of texture numbers counts through.
constexpr std::string_view kEntryOfDecade = " wm dk gnp";

// A range of 0 is a step.
float usableRange(float range) {
    return range != 0 ? range : 1e-9f;
}

// More squarings than this leave nothing of a 32-bit float.
int usableSqueeze(int squeeze) {
    return std::clamp(squeeze, 0, 32);
}

std::optional<Pattern> textureEntry(const Command& command) {
    const auto& field = command.fields;
    const vec3 color = command.color(0);
    using enum PatternKind;
    switch (command.letter) {
        case 'm':
            return Pattern{.kind = Marble,
                           .color = color,
                           .frequency = field[3],
                           .turbulence = field[4],
                           .squeeze = usableSqueeze(command.whole(5))};
        case 'd':
            return Pattern{.kind = Wood,
                           .color = color,
                           .frequency = field[4],
                           .turbulence = field[5],
                           .strength = field[3],
                           .squeeze = usableSqueeze(command.whole(6))};
        case 'k': return Pattern{.kind = Checker, .color = color, .size = command.vector(3)};
        case 'g': return Pattern{.kind = Blend, .color = color, .start = field[3], .range = usableRange(field[4])};
        case 'n':
            return Pattern{.kind = Snow,
                           .strength = field[2],
                           .start = field[0],
                           .range = usableRange(field[1]),
                           .threshold = field[3]};
        case 'p': return Pattern{.kind = Pebbles, .frequency = field[1], .strength = field[0]};
        default: return std::nullopt;
    }
}

}  // namespace

Materials::Materials(std::filesystem::path file, std::span<const Command> commands, bool hasAmbientFactor,
                     LoadedScene& loaded)
    : file_(std::move(file)), loaded_(loaded), hasAmbientFactor_(hasAmbientFactor) {
    for (const Command& command : commands) {
        if (command.letter == 'w') addWave(command);
        if (const auto entry = textureEntry(command)) entries_[command.letter].push_back(*entry);
    }
}

void Materials::addWave(const Command& command) {
    std::vector<Wave>& waves = loaded_.scene.waves;
    const Location where{file_, command.line};
    if (waves.size() == limits::kWaves) {
        throw InputError(where, fmt::format("too many waves; the limit is {}", limits::kWaves));
    }
    Wave wave{command.vector(0), command.fields[3], command.fields[4], command.fields[5], command.fields[6]};
    if (wave.wavelength <= 0 || wave.damping < 0) {
        loaded_.warnings.push_back(
            located(where, "a wave needs a wavelength above 0 and a damping of at least 0; this one is left flat"));
        wave = Wave{.center = wave.center, .amplitude = 0};
    }
    entries_['w'].push_back({.kind = PatternKind::Ripples, .wave = int(waves.size())});
    waves.push_back(wave);
}

Pattern Materials::pattern(int texture, std::size_t line) {
    switch (texture) {
        case 1: return {.kind = PatternKind::Rainbow, .range = 7200};
        case 3: return {.kind = PatternKind::Mottled};
        case 4: return {.kind = PatternKind::Ripples};
        case 5: return {.kind = PatternKind::Brick, .color = {0.99f, 0.85f, 0.8f}, .size = {8, 3, 4}};
        default: break;
    }
    const char letter = texture >= 0 && texture < 100 ? kEntryOfDecade[texture / 10] : ' ';
    if (letter == ' ') return {};
    const std::vector<Pattern>& entries = entries_[letter];
    const auto index = std::size_t(texture % 10);
    if (index < entries.size()) return entries[index];
    if (undefinedTextures_.insert(texture).second) {
        loaded_.warnings.push_back(
            located({file_, line}, fmt::format("texture {} needs {} '{}' entries, but the file has {}; using none",
                                               texture, index + 1, letter, entries.size())));
    }
    return {};
}

Material Materials::of(const Command& object, int texture) {
    const float fuzz = object.fields[1];
    const vec3 mirror(std::max(object.fields[2], 0.0f));
    const vec3 transmit = object.color(4);
    Material material{.color = object.color(10), .pattern = pattern(texture, object.line)};
    if (!hasAmbientFactor_) material.emission = object.color(7);
    if (transmit != vec3(0)) material.ior = usableIndex(object.fields[3]);
    material.castsShadows = std::min({transmit.r, transmit.g, transmit.b}) < 0.99f;
    material.classic = {.highlight = mirror,
                        .shininess = fuzz == 0 ? 1000 : std::clamp(20 / fuzz, 1.0f, limits::kCoordinate),
                        .lobe = HighlightLobe::ReflectedWrap,
                        .mirror = mirror,
                        .rimGain = object.letter == 's' && mirror.x > 0 ? 1.0f : 0.0f,
                        .transmit = transmit,
                        .normalJitter = std::max(fuzz, 0.0f) / 10};
    return material;
}

}  // namespace raywalk::dbw
