#pragma once

#include "core/named.h"

namespace raywalk {

enum class LengthUnit { Metre, Centimetre, Millimetre, Inch, Foot };

struct LengthUnitRow : Named<LengthUnit> {
    float metres;
};

inline constexpr auto kLengthUnits = std::to_array<LengthUnitRow>({
    {{LengthUnit::Metre, "m", "Metres"}, 1},
    {{LengthUnit::Centimetre, "cm", "Centimetres"}, 0.01f},
    {{LengthUnit::Millimetre, "mm", "Millimetres"}, 0.001f},
    {{LengthUnit::Inch, "in", "Inches"}, 0.0254f},
    {{LengthUnit::Foot, "ft", "Feet"}, 0.3048f},
});

}  // namespace raywalk
