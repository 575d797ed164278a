#include "formats/native/values.h"

#include <algorithm>

#include <fmt/core.h>

#include "image/srgb.h"

namespace raywalk::native {
namespace {

constexpr float kMaxCoordinate = 1.000001f * limits::kCoordinate;

template <typename Value, typename Read>
Codec<Value> plainCodec(Read read, Json::Value (*write)(const Value&), Json::Value schema) {
    return {[read](const JsonNode& node, Value& value, Reading&) { value = read(node); },
            [write](const Value& value, Writing&) { return write(value); }, std::move(schema)};
}

template <typename Value>
Json::Value scalarJson(const Value& value) {
    return Json::Value(value);
}

template <typename Vector>
Json::Value vectorJson(const Vector& value) {
    return numberList({&value.x, std::size_t(Vector::length())});
}

template <typename Vector>
Vector readCoordinates(const JsonNode& node) {
    Vector value;
    node.numbers({&value.x, std::size_t(Vector::length())});
    if (glm::any(glm::greaterThan(glm::abs(value), Vector(kMaxCoordinate)))) {
        node.fail(fmt::format("\"{}\" is too large; the limit is {:g}", node.name(), limits::kCoordinate));
    }
    return value;
}

template <typename Vector>
Vector readFactors(const JsonNode& node) {
    return node.isNumber() ? Vector(readCoordinate(node)) : readCoordinates<Vector>(node);
}

}  // namespace

float readCoordinate(const JsonNode& node) {
    const float value = node.number();
    if (std::abs(value) > kMaxCoordinate) node.expected(fmt::format("at most {:g}", limits::kCoordinate));
    return value;
}

vec3 readVector(const JsonNode& node) {
    return readCoordinates<vec3>(node);
}

vec3 readColor(const JsonNode& node) {
    if (!node.isText()) return node.isNumber() ? vec3(node.number()) : node.vector();
    if (const std::optional<vec3> color = linearFromHexCode(node.text())) return *color;
    node.expected("a colour: [r, g, b], one number or \"#rrggbb\"");
}

std::size_t readChoice(const JsonNode& node, std::span<const std::string_view> names) {
    const auto match = std::ranges::find(names, node.isText() ? node.text() : "");
    if (match != names.end()) return std::size_t(match - names.begin());
    std::string list;
    for (const std::string_view name : names) list.append(list.empty() ? "one of " : ", ").append(name);
    node.expected(list);
}

Json::Value numberList(std::span<const float> numbers) {
    Json::Value list(Json::arrayValue);
    for (const float value : numbers) list.append(value);
    return list;
}

Json::Value choiceSchema(std::span<const std::string_view> names) {
    Json::Value list(Json::arrayValue);
    for (const std::string_view name : names) list.append(jsonText(name));
    return jsonObject({{"enum", list}});
}

Json::Value valueDefinitions() {
    const Json::Value one = typeSchema("number");
    const Json::Value three = listSchema(one, 3);
    const Json::Value code = jsonObject({{"type", "string"}, {"pattern", "^#[0-9a-fA-F]{6}$"}});
    return jsonObject(
        {{"vector", three}, {"factors", anySchema({one, three})}, {"color", anySchema({one, three, code})}});
}

Codec<bool> flag() {
    return plainCodec<bool>(std::mem_fn(&JsonNode::boolean), scalarJson, typeSchema("boolean"));
}

Codec<std::string> text() {
    return plainCodec<std::string>(std::mem_fn(&JsonNode::text), scalarJson, typeSchema("string"));
}

Codec<float> number() {
    return plainCodec<float>(std::mem_fn(&JsonNode::number), scalarJson, typeSchema("number"));
}

Codec<float> coordinate() {
    return plainCodec<float>(readCoordinate, scalarJson, typeSchema("number"));
}

Codec<float> between(float above, float below) {
    const auto read = [=](const JsonNode& node) {
        const float value = node.number();
        if (value > above && value < below) return value;
        node.expected(below == kInfinity ? fmt::format("a number above {}", above)
                                         : fmt::format("a number above {} and below {}", above, below));
    };
    return plainCodec<float>(
        read, scalarJson,
        jsonObject({{"type", "number"},
                    {"exclusiveMinimum", above},
                    {"exclusiveMaximum", below == kInfinity ? Json::Value() : Json::Value(below)}}));
}

Codec<float> positive() {
    return between(0, kInfinity);
}

Codec<vec3> vector() {
    return plainCodec<vec3>(readVector, vectorJson, referenceSchema("vector"));
}

Codec<vec3> factors() {
    return plainCodec<vec3>(readFactors<vec3>, vectorJson, referenceSchema("factors"));
}

Codec<vec2> pair() {
    return plainCodec<vec2>(readFactors<vec2>, vectorJson,
                            anySchema({typeSchema("number"), listSchema(typeSchema("number"), 2)}));
}

Codec<vec3> color() {
    return plainCodec<vec3>(readColor, vectorJson, referenceSchema("color"));
}

}  // namespace raywalk::native
