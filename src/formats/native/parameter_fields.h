#pragma once

#include "formats/native/values.h"
#include "scene/parameter.h"

namespace raywalk::native {

[[nodiscard]] inline vec3 readDirection(const JsonNode& node) {
    const glm::dvec3 direction(readVector(node));
    if (direction == glm::dvec3(0)) node.fail("a normal cannot be zero");
    return glm::normalize(direction);
}

template <typename Value>
[[nodiscard]] Codec<Value> codecFor(Meaning meaning) {
    if constexpr (std::is_same_v<Value, bool>) {
        return flag();
    } else if constexpr (std::is_same_v<Value, float>) {
        return meaning == Meaning::Length || meaning == Meaning::Radius ? coordinate() : number();
    } else {
        if (meaning == Meaning::Color) return color();
        if (meaning == Meaning::Extent) return factors();
        if (meaning != Meaning::Normal) return vector();
        return finished(vector(), [](const JsonNode& node, vec3, Reading&) { (void)readDirection(node); });
    }
}

template <HasParameters Owner>
[[nodiscard]] Record<Owner> recordOfParameters() {
    Record<Owner> record{std::initializer_list<Field<Owner>>()};
    for (const Parameter<Owner>& parameter : Owner::parameters()) {
        const auto add = [&]<typename Value>(Value Owner::* member) {
            record.add(field(parameter.key, member, codecFor<Value>(parameter.meaning), parameter.description));
        };
        std::visit(add, parameter.member);
    }
    return record;
}

}  // namespace raywalk::native
