#pragma once

#include <cctype>
#include <functional>

#include "core/overloaded.h"
#include "scene/parameters/parameter.h"
#include "viewer/panels/form.h"
#include "viewer/panels/widgets.h"

namespace raywalk {

// The field for a number of that row, which need not be the owner's own. Returns whether it was changed.
template <typename Owner>
bool numberField(Form& form, const Parameter<Owner>& row, float& value) {
    if (row.flag.takesMinutes && row.range.min == 0) return form.timeOfDay(row.label, value);
    switch (row.semantic) {
        case Semantic::Number: return form.number(row.label, value, row.range, row.slider, row.unit);
        case Semantic::Amount: return form.amount(row.label, value);
        case Semantic::Index: return form.slider(row.label, value, 1, 3);
        case Semantic::Degrees: return form.slider(row.label, value, -180, 180);
        case Semantic::Length: return form.length(row.label, value, 0);
        case Semantic::Radius: return form.radius(row.label, value);
        default: return form.slider(row.label, value, 0, row.semantic == Semantic::Fraction ? 1 : 0.99f);
    }
}

// Returns whether the value was changed. An optional number has a field only while it is set.
template <typename Owner>
bool parameterField(Form& form, const Parameter<Owner>& row, Owner& owner) {
    const char* const label = row.label;
    const auto count = [&](int& value) { return form.count(label, value, int(row.range.min), int(row.range.max)); };
    const Overloaded edit{
        [&](bool* value) { return form.flag(label, *value); },
        [&](int* value) { return count(*value); },
        [&](float* value) { return numberField(form, row, *value); },
        [&](std::optional<int>* value) { return *value && count(**value); },
        [&](std::optional<float>* value) { return *value && numberField(form, row, **value); },
        [&](vec2* value) { return form.sides(label, *value); },
        [&](vec3* value) {
            if (row.semantic == Semantic::Point) return form.point(label, *value);
            if (row.semantic == Semantic::Color) return form.color(label, *value, std::max(row.slider.max, 1.0f));
            if (row.semantic == Semantic::Amount) return form.vector(label, *value, 0.002f, 0, limits::kCoordinate);
            if (row.semantic != Semantic::Extent) return form.direction(label, *value);
            return form.vector(label, *value, glm::length(*value) / 200, 1e-6f, limits::kCoordinate);
        },
        [&](ChoicePointer choice) {
            int value = choice.get();
            const bool changed = form.choice(label, value, row.member.names());
            choice.set(value);
            return changed;
        },
        [&](auto) -> bool { throw std::logic_error(std::string("there is no field for the key ") + row.key); },
    };
    const bool changed = std::visit(edit, row.member.in(owner));
    // The manual's tables tell the kinds of material apart by this prefix.
    std::string help = std::string_view(row.description).starts_with("Pbr: ") ? row.description + 5 : row.description;
    if (!help.empty()) help[0] = char(std::toupper(std::uint8_t(help[0])));
    tooltip(help);
    return changed;
}

// A field for each row that has a label and applies. `ownField` is asked first, and says whether it drew the row.
template <HasParameters Owner>
void parameterFields(Form& form, Owner& owner,
                     const std::type_identity_t<std::function<bool(const Parameter<Owner>&)>>& ownField = {}) {
    for (const Parameter<Owner>& row : Owner::parameters()) {
        if (row.label == nullptr || (row.shownWith != nullptr && owner.*row.shownWith <= 0)) continue;
        if ((row.shownIf != nullptr && !row.shownIf(owner)) || (ownField && ownField(row))) continue;
        parameterField(form, row, owner);
    }
}

}  // namespace raywalk
