#include <cmath>

#include <fmt/core.h>

#include "viewer/display/desktop_window.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/operations.h"

namespace raywalk {
namespace {

void statusItem(const std::string& content, ImU32 color = palette::kText) {
    ImGui::SameLine(0, scaled(14));
    text(content, color);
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
    if (studio.navigator().mode() == MoveMode::Orbit) return "Drag orbits, the wheel zooms";
    return fmt::format("{} {} {} {} move, the right button looks", keyLabel('W'), keyLabel('A'), keyLabel('S'),
                       keyLabel('D'));
}

void drawDiffFigures(const ImageDiff& diff, float bottom) {
    beginStrip("Difference", {panelMargin(), bottom}, {0, 1});
    ImGui::AlignTextToFramePadding();
    text(" Vulkan against CPU", palette::kAccent);
    if (diff.worstError == 0) {
        statusItem("Every pixel is equal ", palette::kGood);
    } else {
        statusItem(fmt::format("mean error {:.3f} levels", diff.meanError));
        statusItem(fmt::format("PSNR {:.1f} dB", diff.psnr));
        statusItem(fmt::format("{} outliers", diff.outlierPixels),
                   diff.outlierPixels > 0 ? palette::kParting : palette::kText);
        statusItem(fmt::format("worst {} at {}, {} ", diff.worstError, diff.worstPixel.x, diff.worstPixel.y));
    }
    ImGui::End();
}

}  // namespace

float drawStatusBar(Studio& studio) {
    const Status& status = studio.status;
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float bottom = window.y - panelMargin();
    beginStrip("Status", {panelMargin(), bottom}, {0, 1});
    if (ImGui::Button(kMoveModeNames[int(studio.navigator().mode())], {scaled(52), 0}))
        perform(studio, Action::NextMode);
    tooltip(fmt::format("{:.3g} units a second. {} changes the mode.", studio.navigator().speed(),
                        shortcutLabel(Action::NextMode)));
    statusItem(tracerName(studio), palette::kDim);
    statusItem(fmt::format("{:.1f} ms", 1000 * status.frameSeconds.value()));
    statusItem(fmt::format("{:.1f} Mrays/s", status.raysPerSecond.value() / 1e6));
    if (studio.view.show != Show::Color) statusItem(kShowNames[int(studio.view.show)], palette::kAccent);
    if (studio.recorder) statusItem("Recording", palette::kError);
    statusItem(pictureState(status) + " ", status.idle ? palette::kGood : palette::kAccent);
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
        drawDiffFigures(*status.diff, top - std::round(scaled(6)));
        top -= stripHeight() + std::round(scaled(6));
    }
    return top;
}

}  // namespace raywalk
