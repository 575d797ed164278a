#include <cmath>

#include <fmt/core.h>

#include "core/text.h"
#include "pack/geometry/geometry_queries.h"
#include "viewer/display/desktop_window.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/views.h"

namespace raywalk {
namespace {

struct StatusItem {
    std::string content;
    ImU32 color = palette::kText;
};

// A strip that fits itself to its content does so a frame late, and these change all the time.
float widthOf(const std::vector<StatusItem>& items) {
    float width = 0;
    for (const StatusItem& item : items) width += std::round(scaled(14)) + ImGui::CalcTextSize(item.content.c_str()).x;
    return width + std::round(scaled(17));
}

void drawItems(const std::vector<StatusItem>& items) {
    for (const StatusItem& item : items) {
        ImGui::SameLine(0, std::round(scaled(14)));
        text(item.content, item.color);
    }
}

std::string pictureState(const Status& status) {
    if (status.stalled || status.pictures == 0) return "Preparing the scene and its shaders";
    if (status.samples == 0) return fmt::format("{} × {}", status.pictureSize.width, status.pictureSize.height);
    if (status.samples < status.wantedSamples)
        return fmt::format("{} of {} samples", status.samples, status.wantedSamples);
    return fmt::format("{} {}", status.samples, status.samples == 1 ? "sample" : "samples");
}

std::string tracerName(const Studio& studio) {
    const std::string device = studio.status.device.substr(0, studio.status.device.find(" ("));
    if (studio.status.diff) return device + " and CPU";
    return studio.status.statistics.backend == "cpu" ? "CPU" : device;
}

std::string keyHint(Studio& studio) {
    if (studio.view.tool == Tool::Rays) return "Click a pixel to see its rays";
    if (studio.view.tool == Tool::Focus) return "Click what should be sharp";
    if (studio.view.tool == Tool::Measure) return "Click two points";
    if (studio.view.tool == Tool::Stand) return "Click the floor where you want to stand";
    if (studio.navigator().mode() == MoveMode::Orbit) return "Drag orbits, the wheel zooms, right click for more";
    return fmt::format("{} {} {} {} move, drag to look", keyLabel('W'), keyLabel('A'), keyLabel('S'), keyLabel('D'));
}

std::vector<StatusItem> statusItems(Studio& studio) {
    const Status& status = studio.status;
    const double megarays = status.raysPerSecond.value() / 1e6;
    std::vector<StatusItem> items{{tracerName(studio), palette::kDim}};
    if (status.pictures > 0) {
        items.push_back({fmt::format("{:.1f} ms", 1000 * status.frameSeconds.value())});
        items.push_back({fmt::format("{:.{}f} Mrays/s", megarays, megarays < 10 ? 2 : 0)});
    }
    if (studio.view.show != Show::Color) items.push_back({labelOf(kShows, studio.view.show), palette::kAccent});
    if (studio.scene().settings.overlays.grid)
        items.push_back({"Grid " + lengthText(gridStep(studio.bounds()), studio.scene().unit)});
    if (status.renderProgress)
        items.push_back({fmt::format("Rendering {:.0f} %", 100 * *status.renderProgress), palette::kAccent});
    if (studio.recorder) items.push_back({"Recording", palette::kError});
    items.push_back({pictureState(status), status.idle ? palette::kGood : palette::kAccent});
    return items;
}

std::vector<StatusItem> diffItems(const JudgedDiff& diff, bool isFullSize) {
    if (diff.worstError == 0) return {{"Every pixel is equal", palette::kGood}};
    std::vector<StatusItem> items{
        {fmt::format("mean error {:.3f}", diff.meanError)},
        {fmt::format("{:.1f} dB", diff.psnr)},
        {counted(diff.outlierPixels, "outlier")},
        {fmt::format("worst {} at {}, {}", diff.worstError, diff.worstPixel.x, diff.worstPixel.y)}};
    if (!isFullSize) return items;
    const StatusItem agreeing{diff.noise ? "Within noise" : "Agree", palette::kGood};
    items.insert(items.begin(), GivenLimits().allow(diff) ? agreeing : StatusItem{"Differ", palette::kParting});
    return items;
}

void drawDiffFigures(Studio& studio, float bottom) {
    const JudgedDiff& diff = *studio.status.diff;
    const std::vector<StatusItem> items = diffItems(diff, studio.status.samples > 0);
    // A reduced picture's pixels are not the window's.
    const bool inspects = diff.worstError > 0 && studio.status.samples > 0;
    const float modeWidth = std::round(scaled(84));
    const float inspectWidth = inspects ? std::round(scaled(100)) : 0;
    beginStrip("Difference", {panelMargin(), bottom}, {0, 1}, modeWidth + widthOf(items) + inspectWidth);
    Comparison& comparison = studio.view.comparison;
    if (ImGui::Button(rowOf(kComparisons, comparison).label, {modeWidth, 0})) {
        comparison = comparison == Comparison::Wipe ? Comparison::HeatMap : Comparison::Wipe;
    }
    tooltip(
        "Vulkan against the CPU reference, on the same samples.\nHeat is blue at 1 level, then red, yellow, and white "
        "at 64.");
    drawItems(items);
    if (inspects) {
        ImGui::SameLine(0, std::round(scaled(14)));
        if (ImGui::Button("Its rays", {-FLT_MIN, 0})) studio.inspect(diff.worstPixel, true);
        tooltip("Shows the sample of the worst pixel in which the two differ most.");
    }
    ImGui::End();
}

void drawModeButton(Studio& studio, float width) {
    const MoveMode own = studio.navigator().mode();
    if (ImGui::Button(rowOf(kMoveModes, own).label, {width, 0})) ImGui::OpenPopup("Modes");
    noteControl("Mode");
    tooltip(fmt::format("How you move. {} goes to the next way.", shortcutLabel(Action::NextMode)));
    if (!ImGui::BeginPopup("Modes")) return;
    for (const Named<MoveMode>& mode : kMoveModes) {
        if (menuItem(mode.label, {}, mode.value == own)) setMoveMode(studio, mode.value);
    }
    ImGui::EndPopup();
}

}  // namespace

float drawStatusBar(Studio& studio) {
    const Status& status = studio.status;
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float bottom = window.y - panelMargin();
    const std::vector<StatusItem> items = statusItems(studio);
    const float modeWidth = std::round(scaled(52));
    beginStrip("Status", {panelMargin(), bottom}, {0, 1}, modeWidth + widthOf(items));
    drawModeButton(studio, modeWidth);
    drawItems(items);
    const float right = ImGui::GetWindowPos().x + ImGui::GetWindowWidth();
    ImGui::End();

    const std::string hint = " " + keyHint(studio) + " ";
    if (right + ImGui::CalcTextSize(hint.c_str()).x + 4 * panelMargin() < window.x) {
        beginStrip("Hint", {window.x - panelMargin(), bottom}, {1, 1});
        ImGui::AlignTextToFramePadding();
        text(hint, palette::kDim);
        ImGui::End();
    }
    float top = bottom - stripHeight();
    if (status.diff && studio.view.comparison != Comparison::Off) {
        drawDiffFigures(studio, top - std::round(scaled(6)));
        top -= stripHeight() + std::round(scaled(6));
    }
    return top;
}

}  // namespace raywalk
