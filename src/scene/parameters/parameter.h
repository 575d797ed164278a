#pragma once

#include <limits>
#include <stdexcept>
#include <string>

#include "core/limits.h"
#include "scene/parameters/member.h"

namespace raywalk {

// What a value stands for, which decides how it is read and how it is edited.
enum class Semantic {
    Number,  // Any number of the row's range. Choices and compound values have it too.
    Switch,
    Fraction,  // From 0 to 1.
    FractionBelowOne,
    Amount,  // From 0 up, and no length in the scene.
    Index,   // Of refraction.
    Degrees,
    Length,  // From 0 up.
    Radius,  // Any length but 0.
    Point,
    Direction,  // Of any length.
    Normal,     // A direction for which a file may not give 0.
    Extent,     // Along each axis; a file may give one number for all.
    Color,
};

// The numbers that a parameter takes, from a flag, an assignment, a file or the window.
struct NumberRange {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
    bool open = false;  // The ends themselves are left out.

    [[nodiscard]] bool holds(double value) const {
        return open ? value > min && value < max : value >= min && value <= max;
    }
    // Whether that end is worth stating, and not merely the limit of all numbers in a scene.
    [[nodiscard]] bool hasMin() const { return min > -limits::kCoordinate; }
    [[nodiscard]] bool hasMax() const { return max < limits::kCoordinate; }
    // For messages, such as "a number from 0 to 1".
    [[nodiscard]] std::string text() const;
};

inline constexpr NumberRange kNotNegative{0, 1e12};
inline constexpr NumberRange kAnyCoordinate{-1e12, 1e12};
inline constexpr const char* kInDegrees = "degrees";

// The part of its range that a slider spans; the rest can be typed. A number without one is dragged.
struct Slider {
    float min = 0;
    float max = 0;
    int decimals = 2;
};

// Rows that follow each other and name the same flag take its values in turn, between commas. The first describes it.
struct CommandFlag {
    const char* name = nullptr;  // With its dashes.
    const char* value = "";      // What the help calls it. A switch has none, and a choice lists its values.
    const char* help = nullptr;  // In place of the row's description.
    bool takesMinutes = false;   // Its hours may be written as H:MM.
};

// What a change of a setting costs.
enum class Invalidates {
    Sampling,  // The film starts again.
    Display,   // The film is kept, and only drawn again.
    Staging,   // The scene is edited, and the film starts again.
};

// One field of a shape, a material, a light, the sky, the camera or the settings. The native format, its schema, --set,
// the flag, the window's field and the manual's tables are all made from this row.
template <typename Owner>
struct Parameter {
    const char* key;
    const char* label = nullptr;  // Null if the window does not show it.
    Member<Owner> member;
    Semantic semantic = Semantic::Number;
    const char* description = "";
    float Owner::* shownWith = nullptr;       // The window shows it only while that is above 0.
    bool (*shownIf)(const Owner&) = nullptr;  // The window shows it only while that holds.
    NumberRange range{};                      // A whole number must have one.
    // The wider range that earlier releases stored and drew. A file's number in it is moved into `range`, with a
    // warning.
    std::optional<NumberRange> storedRange{};
    const char* unit = nullptr;
    Slider slider{};
    CommandFlag flag{};                               // For a setting, the camera or the sun.
    Invalidates invalidates = Invalidates::Sampling;  // Only settings differ in what they invalidate.
    bool alwaysWritten = false;                       // Files hold it even where it has its default.
};

template <typename Owner>
using Parameters = std::vector<Parameter<Owner>>;

template <typename Owner>
concept HasParameters = requires { Owner::parameters(); };

// The row of a member, in a table that parameters() returns by reference.
template <typename Owner, typename Value>
[[nodiscard]] const Parameter<Owner>& parameterOf(Value Owner::* member) {
    static_assert(std::is_reference_v<decltype(Owner::parameters())>);
    static const Owner sample{};
    for (const Parameter<Owner>& row : Owner::parameters()) {
        if (row.member.address(sample) == &(sample.*member)) return row;
    }
    throw std::logic_error("a member is missing from its table of parameters");
}

}  // namespace raywalk
