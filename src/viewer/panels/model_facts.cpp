#include "viewer/panels/model_facts.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/text.h"
#include "viewer/panels/form.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/selected_parts.h"

namespace raywalk {
namespace {

// Four digits, and no exponent for any size that a model has.
std::string plainNumber(double value) {
    return std::abs(value) >= 1e4 && std::abs(value) < 1e12 ? fmt::format("{:.0f}", value)
                                                            : fmt::format("{:.4g}", value);
}

std::pair<double, std::string> shownUnit(double typicalLength, std::optional<LengthUnit> unit) {
    if (unit == LengthUnit::Metre && typicalLength < 1) return {1000, " mm"};
    return {1, unit ? std::string(" ") + rowOf(kLengthUnits, *unit).key : ""};
}

std::string sizeText(vec3 extent, std::optional<LengthUnit> unit) {
    const auto [factor, suffix] = shownUnit(std::max({extent.x, extent.y, extent.z}), unit);
    return fmt::format("{} × {} × {}{}", plainNumber(factor * extent.x), plainNumber(factor * extent.z),
                       plainNumber(factor * extent.y), suffix);
}

// Of a print in cubic centimetres, which slicers give and which are nearly grams.
std::string volumeText(double volume, std::optional<LengthUnit> unit) {
    if (!unit) return plainNumber(volume);
    const LengthUnitRow& row = rowOf(kLengthUnits, *unit);
    if (unit == LengthUnit::Inch || unit == LengthUnit::Foot)
        return fmt::format("{} {}³", plainNumber(volume), row.key);
    const double metres = volume * std::pow(double(row.metres), 3);
    return metres >= 0.1 ? plainNumber(metres) + " m³" : plainNumber(1e6 * metres) + " cm³";
}

void drawUnitChoice(Studio& studio) {
    std::vector<Named<int>> units{{-1, "", "Not stated"}};
    for (const LengthUnitRow& row : kLengthUnits) units.push_back({int(row.value), row.key, row.label});
    if (int unit = studio.scene().unit ? int(*studio.scene().unit) : -1; Form().choice("Unit", unit, units))
        studio.document.edit("Unit").unit = unit < 0 ? std::nullopt : std::optional(LengthUnit(unit));
    tooltip("What the model's numbers stand for. It sets the measures here and a walker's height, and scales nothing.");
}

}  // namespace

std::string lengthText(double length, std::optional<LengthUnit> unit) {
    const auto [factor, suffix] = shownUnit(length, unit);
    return plainNumber(factor * length) + suffix;
}

void ModelFacts::update() {
    if (measuring() && measuring_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
        measures_ = measuring_.get();
}

void ModelFacts::drawMeasures(Studio& studio) const {
    if (!measures_) return Form::fact("Volume", "Measuring...");
    if (!(measures_->area > 0)) return;
    const bool closed = measures_->openEdges == 0;
    Form::fact("Volume", (closed ? "" : "about ") + volumeText(measures_->volume, studio.scene().unit));
    tooltip("Of the triangle meshes. It is exact only if they are closed.");
    if (closed) return Form::fact("Closed", "Yes");
    Form::beginRow("Closed");
    const bool shown = studio.scene().settings.overlays.openEdges;
    const std::string label = "No: " + counted(measures_->openEdges, "open edge");
    if (Form().endRow("Closed", toggleButton(label.c_str(), shown, -FLT_MIN)))
        studio.document.edit("Open edges").settings.overlays.openEdges = !shown;
    tooltip("A mesh with open edges has holes, and may not print. Click to see them, in red.");
}

void ModelFacts::draw(Studio& studio) {
    const std::vector<ObjectPart> parts = studio.selectedParts();
    const Aabb bounds = parts.empty() ? studio.bounds() : boundsOfParts(studio.scene(), parts);
    if (bounds.empty()) return;
    Form::fact("Size", sizeText(bounds.extent(), studio.scene().unit));
    tooltip("The width, the depth and the height.");
    const bool ofWholeObjects = std::ranges::all_of(parts, [](ObjectPart part) { return part.entry == kNoNode; });
    const std::pair wanted(studio.scene().nodes.revision(), parts);
    if (ofWholeObjects && wanted != measured_ && !measuring() && !studio.document.isEditing()) {
        Scene scene = studio.scene();
        if (!parts.empty()) isolate(scene, parts);
        measured_ = wanted;
        measures_.reset();
        measuring_ = std::async(std::launch::async, [scene = std::move(scene)] { return measure(scene); });
    }
    if (ofWholeObjects) drawMeasures(studio);
    if (parts.empty()) drawUnitChoice(studio);
}

}  // namespace raywalk
