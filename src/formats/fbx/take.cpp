#include "formats/fbx/take.h"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "formats/text/text_reader.h"

namespace raywalk::fbx {
namespace {

constexpr double kTicksPerSecond = 46'186'158'000;

// The bits of KeyAttrFlags.
constexpr std::uint32_t kConstantKey = 0x2, kCubicKey = 0x8;
constexpr std::uint32_t kTakesNextValue = 0x100;  // Of a constant key; on a cubic one it asks for automatic tangents.
constexpr std::uint32_t kAutoTangent = 0x100, kTcbTangent = 0x200, kUserTangent = 0x400;
constexpr std::uint32_t kFlatBesideEqualKey = 0x1000, kNeverOvershoots = 0x4000;
constexpr std::uint32_t kWeightedLeaving = 0x1000000, kWeightedArriving = 0x2000000;

// What a run of keys shares. `data` has the slopes on leaving and on arriving at the next key, or else tension,
// continuity and bias.
struct KeyAttributes {
    std::uint32_t flags = 0;
    glm::dvec3 data{0};
    glm::dvec2 weights{1.0 / 3};  // The tangents' fractions of the segment's time.
};

// One for each key, or fewer.
std::vector<KeyAttributes> keyAttributesOf(const Record& curve, std::size_t keys, int version) {
    const Value stored = curve.child("KeyAttrDataFloat").value();
    std::vector<double> data = stored.numbers();
    // Since 2012, text files spell the bits of these floats as whole numbers.
    for (double& number : data) {
        if (stored.type == Value::kWordList && version >= 7200 && number == std::floor(number) &&
            std::abs(number) < 5e9)
            number = std::bit_cast<float>(std::uint32_t(std::int64_t(number)));
    }
    const std::vector<double> flags = curve.child("KeyAttrFlags").value().numbers();
    const std::vector<double> counts = curve.child("KeyAttrRefCount").value().numbers();
    std::vector<KeyAttributes> all;
    for (std::size_t run = 0; run < std::min({flags.size(), counts.size(), data.size() / 4}); ++run) {
        if (!(std::abs(flags[run]) < 5e9 && counts[run] >= 0)) break;
        KeyAttributes own{std::uint32_t(std::int64_t(flags[run])),
                          {data[4 * run], data[4 * run + 1], data[4 * run + 2]}};
        const auto packed = std::bit_cast<std::uint32_t>(float(own.data.z));
        if ((own.flags & kWeightedLeaving) != 0) own.weights.x = (packed & 0xffff) / 9999.0;
        if ((own.flags & kWeightedArriving) != 0) own.weights.y = (packed >> 16) / 9999.0;
        all.insert(all.end(), std::size_t(std::min(counts[run], double(keys - all.size()))), own);
    }
    return all;
}

// The slopes on arriving at a key and on leaving it, where the file leaves them to be worked out.
std::optional<glm::dvec2> derivedSlopes(std::span<const Curve::Key> keys, std::size_t index, const KeyAttributes& own) {
    const bool isDerived = (own.flags & (kAutoTangent | kTcbTangent)) != 0 && (own.flags & kUserTangent) == 0;
    if ((own.flags & kCubicKey) == 0 || !isDerived) return std::nullopt;
    const Curve::Key& key = keys[index];
    const Curve::Key& before = keys[std::max<std::size_t>(index, 1) - 1];
    const Curve::Key& after = keys[std::min(index + 1, keys.size() - 1)];
    const auto slope = [](const Curve::Key& from, const Curve::Key& to) {
        return to.time > from.time ? (to.value - from.value) / (to.time - from.time) : 0;
    };
    const double across = slope(before, after), left = slope(before, key), right = slope(key, after);
    const bool isEnd = &before == &key || &after == &key;
    if ((own.flags & kTcbTangent) != 0) {
        // Kochanek and Bartels 1984.
        const double tension = own.data.x, continuity = own.data.y, bias = own.data.z;
        if (isEnd || !(after.time > before.time)) return glm::dvec2((1 - tension) * across);
        const double behind = (1 + bias) * (key.value - before.value), ahead = (1 - bias) * (after.value - key.value);
        return (1 - tension) / (after.time - before.time) *
               glm::dvec2((1 - continuity) * behind + (1 + continuity) * ahead,
                          (1 + continuity) * behind + (1 - continuity) * ahead);
    }
    if ((own.flags & kFlatBesideEqualKey) != 0 && !isEnd && left * right == 0) return glm::dvec2(0);
    if ((own.flags & kNeverOvershoots) == 0) return glm::dvec2(across);
    const double steepest = left * right > 0 ? 3 * std::min(std::abs(left), std::abs(right)) : 0;
    return glm::dvec2(std::clamp(across, -steepest, steepest));
}

Curve::Beyond beyondOf(const Record& extrapolation) {
    const Value type = extrapolation.child("Type").value();
    const char letter = type.bytes.empty() ? 'C' : type.bytes.front();
    using enum Curve::Beyond;
    return letter == 'R'   ? Repeat
           : letter == 'A' ? RepeatOnward
           : letter == 'M' ? Mirror
           : letter == 'K' ? KeepSlope
                           : Hold;
}

std::optional<Curve> curveOf(const Record& record, int version, std::string_view clip) {
    const std::vector<double> times = record.child("KeyTime").value().numbers();
    const std::vector<double> values = record.child("KeyValueFloat").value().numbers();
    if (times.empty()) return std::nullopt;
    const auto isFinite = [](double number) { return std::isfinite(number); };
    if (times.size() != values.size() || !std::ranges::all_of(times, isFinite) || !std::ranges::is_sorted(times))
        throw InputError(fmt::format("the times of the clip {} fall, or do not match its values", quote(clip)));
    Curve curve{.before = beyondOf(record.child("Pre-Extrapolation")),
                .after = beyondOf(record.child("Post-Extrapolation"))};
    for (std::size_t index = 0; index < times.size(); ++index)
        curve.keys.push_back({times[index] / kTicksPerSecond, values[index]});
    const std::vector<KeyAttributes> attributes = keyAttributesOf(record, times.size(), version);
    for (std::size_t index = 0; index + 1 < attributes.size(); ++index) {
        const KeyAttributes& own = attributes[index];
        Curve::Key& key = curve.keys[index];
        if ((own.flags & kConstantKey) != 0)
            key.shape = (own.flags & kTakesNextValue) != 0 ? Curve::Shape::StepToNext : Curve::Shape::Step;
        if ((own.flags & kCubicKey) == 0) continue;
        const auto here = derivedSlopes(curve.keys, index, own);
        const auto next =
            here ? derivedSlopes(curve.keys, index + 1, (own.flags & kTcbTangent) != 0 ? attributes[index + 1] : own)
                 : std::nullopt;
        const double length = curve.keys[index + 1].time - key.time;
        key.shape = Curve::Shape::Bezier;
        key.leaving = own.weights.x * length * glm::dvec2(1, here ? here->y : own.data.x);
        key.arriving = own.weights.y * length * glm::dvec2(1, next ? next->x : own.data.y);
    }
    return curve;
}

// Nothing if it has no curve. A property of one number has it as x.
std::optional<Take::Layer> layerOf(const Object& curveNode, const Take::Property& property, int version,
                                   std::string_view clip) {
    Take::Layer layer{
        .constants = property.first->vector(property.second, glm::dvec3(property.second == "Lcl Scaling" ? 1 : 0))};
    constexpr std::array<std::string_view, 3> kAxes{"d|X", "d|Y", "d|Z"};
    for (int axis = 0; axis < 3; ++axis) layer.constants[axis] = curveNode.number(kAxes[axis], layer.constants[axis]);
    for (const auto& [source, channel] : curveNode.sources) {
        if (source->kind() == "AnimationCurve")
            layer.curves[(std::ranges::find(kAxes, channel) - kAxes.begin()) % 3] =
                curveOf(*source->record, version, clip);
    }
    if (!layer.curves[0] && !layer.curves[1] && !layer.curves[2]) return std::nullopt;
    return layer;
}

}  // namespace

glm::dvec3 Take::Layer::at(Curve::Instant instant) const {
    glm::dvec3 value = constants;
    for (int axis = 0; axis < 3; ++axis) {
        if (const std::optional<Curve>& curve = curves[axis]) value[axis] = curve->at(instant);
    }
    return value;
}

Take::Take(const Document& document, const Object& stack)
    : name(stack.name),
      start(stack.number("LocalStart", 0) / kTicksPerSecond),
      stop(stack.number("LocalStop", 0) / kTicksPerSecond) {
    const std::vector<const Object*> layers = stack.children("AnimationLayer");
    for (const Object* source : layers) {
        if (source->number("Mute", 0) != 0) continue;
        for (const Object* curveNode : source->children("AnimationCurveNode")) {
            for (const auto& [target, property] : curveNode->destinations) {
                if (property.empty()) continue;
                std::optional<Layer> layer = layerOf(*curveNode, {target, property}, document.version(), name);
                if (!layer) continue;
                if (source != layers.front()) layer->weight = std::clamp(source->number("Weight", 100) / 100, 0.0, 1.0);
                layer->adds = source != layers.front() && source->number("BlendMode", 0) == 0;
                keyed[{target, property}].push_back(std::move(*layer));
            }
        }
    }
    if (stop > start && std::isfinite(stop - start)) return;
    std::vector<const Curve*> curves;
    for (const auto& [property, own] : keyed) addCurvesOf(property, curves);
    start = stop = curves.empty() ? 0 : curves[0]->keys[0].time;
    for (const Curve* curve : curves) {
        start = std::min(start, curve->keys.front().time);
        stop = std::max(stop, curve->keys.back().time);
    }
}

std::span<const Take::Layer> Take::aovsOf(const Property& property) const {
    const auto found = keyed.find(property);
    return found == keyed.end() ? std::span<const Layer>() : found->second;
}

void Take::addCurvesOf(const Property& property, std::vector<const Curve*>& curves) const {
    for (const Layer& layer : aovsOf(property)) {
        for (const std::optional<Curve>& curve : layer.curves) {
            if (curve) curves.push_back(&*curve);
        }
    }
}

glm::dvec3 Take::valueOf(const Property& property, glm::dvec3 atRest, Curve::Instant instant) const {
    glm::dvec3 value = atRest;
    for (const Layer& layer : aovsOf(property))
        value = layer.weight * layer.at(instant) + (layer.adds ? 1 : 1 - layer.weight) * value;
    return value;
}

}  // namespace raywalk::fbx
