#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/limits.h"
#include "core/math.h"
#include "core/named.h"
#include "scene/parameters/parameter.h"

namespace raywalk {

// Where the fields begin.
[[nodiscard]] float formLabelWidth();

// Rows of a label and a field. Whatever is typed into one, its value stays finite and in range.
// Panels run a form over a copy of an item, and store the copy if changed() says so.
class Form {
public:
    // Lengths are dragged in steps that suit a scene of this size.
    explicit Form(float sceneSize = 1) : lengthStep_(sceneSize / 2000) {}

    // The label of the field that was changed in this frame, or null.
    [[nodiscard]] const char* changed() const { return changed_; }

    // For a change that a widget of the caller's has made.
    void markChanged(const char* label) { changed_ = label; }

    // A row that only tells.
    static void fact(const char* label, const std::string& value);
    bool name(const char* label, std::string& value);
    bool flag(const char* label, bool& value);
    bool slider(const char* label, float& value, float min, float max, const char* format = "%.2f");
    // A slider, or without one a number that is dragged but not below 0. Any number of the range can be typed.
    bool number(const char* label, float& value, NumberRange range, Slider slider, const char* unit);
    // In steps of five minutes.
    bool timeOfDay(const char* label, float& hours);
    bool count(const char* label, int& value, int min, int max);
    // Dragged in steps that grow with the value.
    bool amount(const char* label, float& value, float min = 0, float max = 1e30f);
    bool length(const char* label, float& value, float min = -limits::kCoordinate);
    // Any length but 0.
    bool radius(const char* label, float& value);
    bool vector(const char* label, vec3& value, float step, float min, float max);
    // From and to, between 0 and `max`.
    bool interval(const char* label, vec2& ends, float step, float max);
    bool sides(const char* label, vec2& value);
    bool point(const char* label, vec3& value);
    // Any vector but 0.
    bool direction(const char* label, vec3& value);
    // Linear, as scene files have it.
    bool color(const char* label, vec3& value, float max = 1);

    // The values that have a label in their enumeration's table. A few are shown as buttons, and more as a menu.
    template <typename Enum, typename Table>
    bool choice(const char* label, Enum& value, const Table& table) {
        std::vector<const char*> names;
        std::vector<Enum> values;
        for (const Named<Enum>& row : table) {
            if (!row.label) continue;
            names.push_back(row.label);
            values.push_back(row.value);
        }
        auto index = int(std::ranges::find(values, value) - values.begin());
        if (!chooseIndex(label, index, names)) return false;
        value = values[std::size_t(index)];
        return true;
    }

    // For a field of the caller's own, which takes the rest of the row.
    static void beginRow(const char* label);
    bool endRow(const char* label, bool changed);

private:
    bool chooseIndex(const char* label, int& index, std::span<const char* const> names);
    bool drag(const char* label, std::span<float> values, float step, float min, float max);

    float lengthStep_;
    const char* changed_ = nullptr;
};

}  // namespace raywalk
