#include "viewer/panels/render_dialog.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/error.h"
#include "core/platform_desktop.h"
#include "core/platform_paths.h"
#include "core/text.h"
#include "formats/assets/paths.h"
#include "viewer/display/picture_painter.h"
#include "viewer/panels/render_form.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/render_job.h"

namespace raywalk {
namespace {

constexpr float kRenderFormUnits = 380;
constexpr vec2 kRenderDialogUnits(1120, 560);
constexpr float kPreviewPixels = 60'000;
constexpr int kPreviewSamples = 6;

// A quick, small picture of the render's first frame.
SharedPicture previewOf(Studio& studio) {
    Scene scene = orderedScene(studio);
    RenderSettings& settings = scene.settings;
    if (studio.clips().playing()) settings.clipTime.seconds = 0;
    if (rowOf(kQualities, studio.renderOrder.quality).pathSamples > 0) settings.integrator = Integrator::Path;
    fixSamples(settings, kPreviewSamples);
    settings.denoise = true;
    settings.rows.reset();
    const float factor = std::min(std::sqrt(kPreviewPixels / float(settings.size.area())), 1.0f);
    const ivec2 size = glm::max(ivec2(glm::round(factor * vec2(settings.size.width, settings.size.height))), 1);
    return studio.thumbnails.of("render", scene, {size.x, size.y});
}

void drawProgress(const Status& status) {
    if (!status.renderProgress) {
        ImGui::AlignTextToFramePadding();
        text(status.renderOutcome, palette::kAccent);
        return tooltip(status.renderOutcome);
    }
    const std::string left =
        status.renderSecondsLeft ? ", " + durationText(std::ceil(*status.renderSecondsLeft)) + " left" : "";
    ImGui::ProgressBar(float(*status.renderProgress), {-FLT_MIN, 0},
                       fmt::format("{:.0f} %{}", 100 * *status.renderProgress, left).c_str());
}

void drawCommand(Studio& studio) {
    if (!fold("The same from a shell")) return;
    const std::string command = studio.renderOrder.command(studio.view.onCpu);
    wrappedText("Start stores the scene as it stands, beside the output. After that, this command does the same:");
    wrappedText(command, palette::kText);
    if (toggleButton("Copy the command", false)) ImGui::SetClipboardText(command.c_str());
    ImGui::SameLine();
    ImGui::BeginDisabled(studio.outputSize() == studio.scene().settings.size);
    if (toggleButton("Keep the size", false)) {
        RenderSettings& settings = studio.document.edit("Output size").settings;
        settings.size = studio.outputSize();
        settings.rows.reset();
        studio.renderOrder.size.reset();
    }
    tooltip("Makes this size the scene's own, to be saved with it.");
    ImGui::EndDisabled();
}

void openRendered(Studio& studio, const std::filesystem::path& file) {
    try {
        openInDesktop(file);
    } catch (const InputError& error) {
        studio.status.renderOutcome = error.what();
    }
}

}  // namespace

void RenderDialog::drawPicture(Studio& studio, ImVec2 room) {
    const Status& status = studio.status;
    showsResult_ = showsResult_ || status.renderProgress;
    const bool isResult = showsResult_ && status.renderPicture;
    const SharedPicture picture = isResult ? status.renderPicture : previewOf(studio);
    const Size size = picture && !picture->empty() ? picture->size : studio.outputSize();
    const vec2 shown =
        vec2(size.width, size.height) * std::min(room.x / float(size.width), room.y / float(size.height));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 low(std::floor(corner.x + (room.x - shown.x) / 2), std::floor(corner.y + (room.y - shown.y) / 2));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + room.x, corner.y + room.y}, palette::kPanel, scaled(4));
    PicturePainter::current().add(list, picture, low, {low.x + shown.x, low.y + shown.y}, 0);
    ImGui::Dummy(room);
    if (picture) noteControl(isResult ? "The render" : "The preview");
    if (isResult) return;
    const char* const note = picture ? " A quick preview " : " Making a preview ";
    const ImVec2 extent = ImGui::CalcTextSize(note);
    list.AddRectFilled(low, {low.x + extent.x, low.y + extent.y + scaled(2)}, palette::kPanel);
    list.AddText(low, palette::kDim, note);
}

void RenderDialog::drawButtons(Studio& studio) {
    const RenderOrder& order = studio.renderOrder;
    const float width = (ImGui::GetContentRegionAvail().x - 3 * ImGui::GetStyle().ItemSpacing.x) / 4;
    if (studio.status.renderProgress) {
        if (toggleButton("Cancel", false, width)) studio.requests.cancelRender = true;
    } else if (toggleButton("Start", true, width)) {
        const bool replaces = fileExists(order.outputFile()) && replaceAskedFor_ != order.output;
        replaceAskedFor_ = order.output;
        studio.requests.startRender = !replaces;
        studio.status.renderOutcome = replaces ? "That file exists. Start again to replace it." : "";
    }
    const std::filesystem::path file = studio.status.renderedFile;
    ImGui::BeginDisabled(file.empty());
    ImGui::SameLine();
    if (toggleButton("Open", false, width)) openRendered(studio, file);
    tooltip("Opens the finished file in your desktop's program for it.");
    ImGui::SameLine();
    if (toggleButton("Folder", false, width)) openRendered(studio, absolutePath(file).parent_path());
    tooltip("Opens the folder that it is in.");
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (toggleButton("Close", false, width)) studio.dialog = Dialog::None;
    tooltip("A render goes on while you work.");
}

void RenderDialog::draw(Studio& studio) {
    // The scene may change until the next time. A render that ends meanwhile waits to be seen.
    if (studio.dialog == Dialog::None && resultWasSeen_) showsResult_ = false;
    if (!beginDialog("Render dialog", studio.dialog == Dialog::Render, scaled(kRenderDialogUnits.x))) return;
    if (ImGui::IsWindowAppearing() && studio.renderOrder.output.empty()) suggestOutput(studio);
    const ImGuiStyle& style = ImGui::GetStyle();
    const float height = std::min(scaled(kRenderDialogUnits.y), ImGui::GetIO().DisplaySize.y - 2 * panelMargin()) -
                         2 * style.WindowPadding.y - ImGui::GetFrameHeightWithSpacing();
    const float formWidth = std::min(scaled(kRenderFormUnits), 0.65f * ImGui::GetContentRegionAvail().x);
    const float gap = style.WindowPadding.x;
    ImGui::BeginChild("Picture", {-formWidth - gap, height + ImGui::GetFrameHeightWithSpacing()}, false,
                      ImGuiWindowFlags_NoScrollbar);
    drawPicture(studio, {ImGui::GetContentRegionAvail().x, height});
    drawProgress(studio.status);
    ImGui::EndChild();

    ImGui::SameLine(0, gap);
    ImGui::BeginGroup();
    ImGui::BeginChild("Order", {formWidth, height});
    ImGui::BeginDisabled(studio.status.renderProgress.has_value());
    if (drawRenderForm(studio)) showsResult_ = false;
    ImGui::EndDisabled();
    if (std::exchange(sceneFileChosenFor_, studio.renderOrder.output) != studio.renderOrder.output)
        studio.renderOrder.chooseSceneFile(studio.document.files());
    drawCommand(studio);
    ImGui::EndChild();
    drawButtons(studio);
    ImGui::EndGroup();
    resultWasSeen_ = !studio.status.renderProgress;
    ImGui::EndPopup();
}

}  // namespace raywalk
