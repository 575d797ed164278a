#pragma once

#include "core/overloaded.h"
#include "scene/parameter.h"
#include "viewer/panels/form.h"

namespace raywalk {

template <HasParameters Owner>
void parameterFields(Form& form, Owner& owner) {
    for (const Parameter<Owner>& parameter : Owner::parameters()) {
        if (parameter.label == nullptr || (parameter.shownWith != nullptr && owner.*parameter.shownWith <= 0)) continue;
        const char* const label = parameter.label;
        const Meaning meaning = parameter.meaning;
        const Overloaded edit{
            [&](bool& value) { return form.flag(label, value); },
            [&](float& value) {
                if (meaning == Meaning::Amount) return form.amount(label, value);
                if (meaning == Meaning::Index) return form.slider(label, value, 1, 3);
                if (meaning == Meaning::Degrees) return form.slider(label, value, -180, 180);
                if (meaning == Meaning::Length) return form.length(label, value, 0);
                if (meaning == Meaning::Radius) return form.radius(label, value);
                return form.slider(label, value, 0, meaning == Meaning::Share ? 1 : 0.99f);
            },
            [&](vec3& value) {
                if (meaning == Meaning::Point) return form.point(label, value);
                if (meaning == Meaning::Color) return form.color(label, value);
                if (meaning != Meaning::Extent) return form.direction(label, value);
                return form.vector(label, value, glm::length(value) / 200, 1e-6f, limits::kCoordinate);
            },
        };
        std::visit([&](auto member) { edit(owner.*member); }, parameter.member);
    }
}

}  // namespace raywalk
