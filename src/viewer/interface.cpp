#include "viewer/interface.h"

#include <utility>

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include "viewer/panels/file_browser.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/render_dialog.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/actions.h"
#include "viewer/studio/importer.h"
#include "viewer/studio/views.h"
#include "viewer/tools/camera_control.h"
#include "viewer/tools/view_tools.h"

namespace raywalk {

struct Interface::Parts {
    CameraControl camera;
    ViewTools tools;
    FileBrowser browser;
    SidePanelState sidePanel;
    RenderDialog renderDialog;
};

Interface::Interface() : parts_(std::make_unique<Parts>()) {}

Interface::~Interface() = default;

bool Interface::capturesCursor() const {
    return parts_->camera.looking();
}

void Interface::handleKeys(Studio& studio, const Input& input) {
    for (const KeyPress& press : input.presses) {
        const int menus = ImGui::GetCurrentContext()->OpenPopupStack.Size - (studio.dialog != Dialog::None ? 1 : 0);
        if (press.key == GLFW_KEY_ESCAPE && menus > 0) {
            ImGui::ClosePopupToLevel(studio.dialog != Dialog::None ? 1 : 0, true);
        } else if (studio.dialog != Dialog::None) {
            if (press.key == GLFW_KEY_ESCAPE) cancelDialog(studio);
        } else if (menus > 0) {
            continue;
        } else if (parts_->tools.editing()) {
            if (press.key == GLFW_KEY_ESCAPE) parts_->tools.cancelDrag(studio);
        } else if (!typing_ || (press.control && (press.letter == 'Q' || press.letter == 'S'))) {
            performShortcut(studio, press);
        }
    }
}

void Interface::frame(Studio& studio, const Input& input, float seconds) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool hadDialog = studio.dialog != Dialog::None;
    const bool mouseFree = (!io.WantCaptureMouse || capturesCursor()) && !hadDialog;
    handleKeys(studio, input);

    const bool open = studio.document.isOpen();
    forgetControls();
    const bool avoidsPanel = studio.view.besidePanel || (studio.view.cropFrame && studio.view.tab);
    studio.view.stageWidth = avoidsPanel ? fractionBesidePanel(studio.view) : 1;
    if (open && std::exchange(studio.requests.settleView, false)) settleView(studio);
    if (!input.dropped.empty()) {
        const bool onPanel = open && studio.view.overlay && studio.view.tab &&
                             input.cursor.x > fractionBesidePanel(studio.view) * io.DisplaySize.x;
        takeDroppedFiles(studio, input.dropped,
                         open && !onPanel ? ViewTools::materialAt(studio, input.cursor) : std::nullopt, onPanel);
    }
    if (open) {
        studio.dropStaleSelection();
        parts_->tools.handle(studio, input, mouseFree);
        const bool hasPopup = ImGui::GetCurrentContext()->OpenPopupStack.Size > 0;
        const InputClaims claims{!typing_ && !hadDialog && !hasPopup, mouseFree, parts_->tools.leftDragFree()};
        parts_->camera.update(studio, input, claims, io.DisplaySize.y, seconds);
    }
    if (open && studio.view.overlay) {
        const float toolbarRight = drawToolbar(studio);
        const float statusTop = drawPathTimeline(studio, drawTimeline(studio, drawStatusBar(studio)));
        const float sideLeft = drawSidePanel(studio, parts_->sidePanel, toolbarRight, statusTop);
        const float rows =
            !studio.view.tab && fractionBesidePanel(studio.view) * io.DisplaySize.x < toolbarRight + panelMargin() ? 2
                                                                                                                   : 1;
        drawViewWidgets(studio, sideLeft, panelMargin() + rows * (stripHeight() + std::round(scaled(6))));
        drawRayPanel(studio, sideLeft, drawShelf(studio, sideLeft, statusTop));
        drawContextMenu(studio);
        studio.dropStaleSelection();
        parts_->tools.draw(studio, input, mouseFree);
    }
    drawNotices(studio);
    if (studio.view.help) drawHelp(studio);
    drawUnsavedQuestion(studio, hadDialog ? input.presses : std::vector<KeyPress>());
    parts_->browser.draw(studio);
    parts_->renderDialog.draw(studio);

    // A drag, a slider or a typed text is one step of the history, however many frames it lasts.
    if (!ImGui::IsAnyItemActive() && !parts_->tools.editing()) studio.document.endEdit();
    typing_ = io.WantTextInput;
    parts_->sidePanel.facts.update();
    const bool waits =
        studio.thumbnails.update() || parts_->sidePanel.facts.measuring() || parts_->browser.waitsForDesktop();
    animating_ = waits || studio.glide || studio.player.playing() || studio.clips().playing() || studio.recorder ||
                 !input.heldKeys.empty() || studio.status.renderProgress;
}

}  // namespace raywalk
