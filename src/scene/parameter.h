#pragma once

#include <variant>
#include <vector>

#include "core/math.h"

namespace raywalk {

// What a value stands for, which decides how it is read and how it is edited.
enum class Meaning {
    Switch,
    Share,  // From 0 to 1.
    ShareBelowOne,
    Amount,  // From 0 up, and no length in the scene.
    Index,   // Of refraction.
    Degrees,
    Length,  // From 0 up.
    Radius,  // Any length but 0.
    Point,
    Direction,  // Of any length.
    Normal,     // The same, and a file may not give 0.
    Extent,     // Along each axis; a file may give one number for all.
    Color,
};

// One field of a shape or a material, declared once for the native format, --set, the schema and the window.
template <typename Owner>
struct Parameter {
    const char* key;
    const char* label;  // Null if the window does not show it.
    std::variant<bool Owner::*, float Owner::*, vec3 Owner::*> member;
    Meaning meaning;
    const char* description;
    float Owner::* shownWith = nullptr;  // The window shows it only while that is above 0.
};

template <typename Owner>
using Parameters = std::vector<Parameter<Owner>>;

template <typename Owner>
concept HasParameters = requires { Owner::parameters(); };

}  // namespace raywalk
