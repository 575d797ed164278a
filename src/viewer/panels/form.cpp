#include "viewer/panels/form.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "image/srgb.h"
#include "viewer/panels/widgets.h"

namespace raywalk {
namespace {

// Typed text can be anything, "nan" too.
void keepInRange(float& value, float before, float min, float max) {
    value = std::isnan(value) ? before : std::clamp(value, min, max);
}

// A bar that fills from the left, as a grip would cover the number.
bool barSlider(float& value, float min, float max, const char* format, ImGuiSliderFlags flags = 0) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 high(low.x + ImGui::CalcItemWidth(), low.y + ImGui::GetFrameHeight());
    const float filled = max > min ? std::clamp((value - min) / (max - min), 0.0f, 1.0f) : 0;
    const float rounding = ImGui::GetStyle().FrameRounding;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_FrameBg), rounding);
    list.PushClipRect(low, {low.x + filled * (high.x - low.x), high.y}, true);
    list.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_Header), rounding);
    list.PopClipRect();
    for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
        ImGui::PushStyleColor(part, 0U);
    for (const ImGuiCol part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
        ImGui::PushStyleColor(part, IM_COL32(255, 255, 255, 20));
    const bool changed = ImGui::SliderFloat("##field", &value, min, max, format, flags);
    ImGui::PopStyleColor(5);
    return changed;
}

}  // namespace

float formLabelWidth() {
    return std::round(std::clamp(0.36f * ImGui::GetWindowWidth(), scaled(104), scaled(124)));
}

void Form::beginRow(const char* label) {
    ImGui::PushID(label);
    ImGui::BeginGroup();
    ImGui::AlignTextToFramePadding();
    text(label, palette::kDim);
    ImGui::SameLine(std::max(formLabelWidth(), ImGui::GetItemRectSize().x + scaled(6)));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool Form::endRow(const char* label, bool changed) {
    noteControl(label);
    ImGui::EndGroup();
    ImGui::PopID();
    if (changed) changed_ = label;
    return changed;
}

void Form::fact(const char* label, const std::string& value) {
    ImGui::BeginGroup();
    text(label, palette::kDim);
    ImGui::SameLine(formLabelWidth());
    wrappedText(value, palette::kText);
    ImGui::EndGroup();
    noteControl(fmt::format("{}: {}", label, value));
}

bool Form::name(const char* label, std::string& value) {
    beginRow(label);
    return endRow(label, textInput("##field", value));
}

bool Form::flag(const char* label, bool& value) {
    beginRow(label);
    return endRow(label, ImGui::Checkbox("##field", &value));
}

bool Form::slider(const char* label, float& value, float min, float max, const char* format) {
    beginRow(label);
    const float before = value;
    const bool changed = barSlider(value, min, max, format);
    if (changed) keepInRange(value, before, min, max);
    return endRow(label, changed);
}

bool Form::number(const char* label, float& value, NumberRange range, Slider slider, const char* unit) {
    beginRow(label);
    const float before = value;
    bool changed = false;
    if (slider.min < slider.max) {
        const std::string suffix = !unit ? "" : std::string_view(unit) == kInDegrees ? "°" : fmt::format(" {}", unit);
        const std::string format = fmt::format("%.{}f{}", slider.decimals, suffix);
        changed = barSlider(value, slider.min, slider.max, format.c_str());
    } else {
        changed = ImGui::DragFloat("##field", &value, value == 0 ? 0.001f : std::abs(value) / 100, 0, FLT_MAX, "%.4g",
                                   ImGuiSliderFlags_NoRoundToFormat);
    }
    if (changed) keepInRange(value, before, float(std::max(range.min, -1e30)), float(std::min(range.max, 1e30)));
    if (!range.holds(value)) value = before;  // The end of an open range.
    return endRow(label, changed);
}

bool Form::timeOfDay(const char* label, float& hours) {
    beginRow(label);
    const auto minutes = int(std::lround(60 * hours));
    const std::string shown = fmt::format("{}:{:02}", minutes / 60, minutes % 60);
    const bool changed = barSlider(hours, 0, 24, shown.c_str(), ImGuiSliderFlags_NoInput);
    if (changed) hours = std::round(12 * hours) / 12;
    return endRow(label, changed);
}

bool Form::count(const char* label, int& value, int min, int max) {
    beginRow(label);
    const float step = std::max(0.1f, float(value) / 100);
    return endRow(label, ImGui::DragInt("##field", &value, step, min, max, "%d", ImGuiSliderFlags_AlwaysClamp));
}

bool Form::drag(const char* label, std::span<float> values, float step, float min, float max) {
    beginRow(label);
    vec3 before(0);
    std::ranges::copy(values, &before.x);
    const bool changed = ImGui::DragScalarN("##field", ImGuiDataType_Float, values.data(), int(values.size()), step,
                                            nullptr, nullptr, "%.4g", ImGuiSliderFlags_NoRoundToFormat);
    for (std::size_t i = 0; changed && i < values.size(); ++i) keepInRange(values[i], before[int(i)], min, max);
    return endRow(label, changed);
}

bool Form::amount(const char* label, float& value, float min, float max) {
    return drag(label, {&value, 1}, value == 0 ? 0.001f : std::abs(value) / 100, min, max);
}

bool Form::length(const char* label, float& value, float min) {
    return drag(label, {&value, 1}, lengthStep_, min, limits::kCoordinate);
}

bool Form::radius(const char* label, float& value) {
    const float before = value;
    const bool changed = amount(label, value, -limits::kCoordinate, limits::kCoordinate);
    if (value == 0) value = before;
    return changed;
}

bool Form::vector(const char* label, vec3& value, float step, float min, float max) {
    return drag(label, {&value.x, 3}, step, min, max);
}

bool Form::interval(const char* label, vec2& ends, float step, float max) {
    const bool changed = drag(label, {&ends.x, 2}, step, 0, max);
    ends.x = std::min(ends.x, ends.y);
    return changed;
}

bool Form::sides(const char* label, vec2& value) {
    return drag(label, {&value.x, 2}, lengthStep_, 1e-6f, limits::kCoordinate);
}

bool Form::point(const char* label, vec3& value) {
    return vector(label, value, lengthStep_, -limits::kCoordinate, limits::kCoordinate);
}

bool Form::direction(const char* label, vec3& value) {
    const vec3 before = value;
    const bool changed = vector(label, value, glm::length(value) / 200, -limits::kCoordinate, limits::kCoordinate);
    if (glm::length(value) == 0) value = before;
    return changed;
}

// The value is linear, and the swatch, the picker and the numbers are sRGB, whose curve goes on above white.
bool Form::color(const char* label, vec3& value, float max) {
    beginRow(label);
    const vec3 before = value;
    max = std::max({max, value.r, value.g, value.b});  // Editing one channel must not cut what a file gave another.
    const ImGuiColorEditFlags range = max > 1 ? ImGuiColorEditFlags_HDR : 0;
    const vec3 shownBefore(srgbFromLinear(value.r), srgbFromLinear(value.g), srgbFromLinear(value.b));
    vec3 shown = shownBefore;
    const bool changed =
        ImGui::ColorEdit3("##field", &shown.x, ImGuiColorEditFlags_Float | ImGuiColorEditFlags_NoOptions | range);
    for (int channel = 0; changed && channel < 3; ++channel) {
        if (shown[channel] == shownBefore[channel]) continue;  // The way there and back would round it.
        value[channel] = linearFromSrgb(shown[channel]);
        keepInRange(value[channel], before[channel], 0, max);
    }
    return endRow(label, changed);
}

bool Form::chooseIndex(const char* label, int& index, std::span<const char* const> names) {
    beginRow(label);
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float width = (ImGui::GetContentRegionAvail().x + gap) / float(names.size()) - gap;
    const auto fits = [&](const char* option) { return ImGui::CalcTextSize(option).x + 2 * gap <= width; };
    const int before = index;
    if (!std::ranges::all_of(names, fits)) {
        if (ImGui::BeginCombo("##field", before < std::ssize(names) ? names[before] : "",
                              ImGuiComboFlags_HeightLargest)) {
            for (int option = 0; option < int(names.size()); ++option) {
                ImGui::PushID(option);
                if (selectableRow(names[option], option == before, palette::kText)) {
                    index = option;
                    ImGui::CloseCurrentPopup();
                }
                ImGui::PopID();
            }
            ImGui::EndCombo();
        }
        return endRow(label, index != before);
    }
    for (int option = 0; option < int(names.size()); ++option) {
        if (option > 0) ImGui::SameLine(0, gap);
        if (toggleButton(names[option], option == before, width)) index = option;
    }
    return endRow(label, index != before);
}

}  // namespace raywalk
