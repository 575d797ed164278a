#include "viewer/studio/actions.h"

#include <GLFW/glfw3.h>

#include "viewer/display/desktop_window.h"
#include "viewer/studio/operations.h"
#include "viewer/studio/placing.h"
#include "viewer/studio/selected_parts.h"
#include "viewer/studio/views.h"

namespace raywalk {
namespace {

template <typename Enum, typename Table>
void cycle(Studio& studio, Enum& value, const Table& table) {
    value = rowAfter(table, value).value;
    studio.notices.say(labelOf(table, value));
}

void saveOrAskWhere(Studio& studio) {
    if (studio.savesInPlace()) {
        studio.requests.saveTo = studio.document.file();
    } else {
        studio.dialog = Dialog::SaveAs;
    }
}

template <bool Forward>
void stepThroughHistory(Studio& studio) {
    Document& document = studio.document;
    document.endEdit();
    const std::string label = Forward ? document.history().redoLabel() : document.history().undoLabel();
    if (Forward ? document.redo() : document.undo()) studio.notices.say((Forward ? "Redone: " : "Undone: ") + label);
    studio.dropStaleSelection();
}

// Closes one thing at a time, the most recent kind first.
void backOut(Studio& studio) {
    if (studio.view.help) {
        studio.view.help = false;
    } else if (studio.view.tool >= Tool::Rays || studio.inspected) {
        studio.measured.clear();
        studio.view.tool = Tool::Move;
        studio.stopInspecting();
    } else if (studio.selection) {
        studio.select({});
    } else {
        studio.view.tab.reset();
    }
}

void nextMoveMode(Studio& studio) {
    MoveMode mode = studio.navigator().mode();
    cycle(studio, mode, kMoveModes);
    setMoveMode(studio, mode);
}

void switchIntegrator(Studio& studio) {
    cycle(studio, studio.document.edit("Integrator").settings.integrator, kIntegrators);
}

void switchDenoise(Studio& studio) {
    bool& denoise = studio.view.denoises;
    denoise = !denoise;
    studio.notices.say(denoise ? "Denoising" : "Not denoising");
}

template <Tool Chosen>
void takeTool(Studio& studio) {
    studio.view.tool = Chosen;
    if (Chosen > Tool::Rays) studio.select({});
    if (Chosen != Tool::Rays) return;
    // The tree needs the room.
    studio.selection = {};
    studio.view.tab.reset();
}

template <bool ViewOptions::* Option>
void toggleView(Studio& studio) {
    studio.view.*Option = !(studio.view.*Option);
}

constexpr ActionInfo kActions[] = {
    {Action::New,
     "New",
     {'N', true},
     [](Studio& studio) { studio.requests.pendingClose = PendingClose{.startsNewScene = true}; }},
    {Action::Open, "Open...", {'O', true}, [](Studio& studio) { studio.dialog = Dialog::Open; }},
    {Action::NextFile,
     "Next file",
     {GLFW_KEY_PAGE_DOWN},
     [](Studio& studio) { openNeighboringFile(studio, 1); },
     "Opens the next scene or model of this folder."},
    {Action::PreviousFile,
     "Previous file",
     {GLFW_KEY_PAGE_UP},
     [](Studio& studio) { openNeighboringFile(studio, -1); },
     "Opens the one before this in its folder."},
    {Action::Reload,
     "Reload",
     {'R', true},
     [](Studio& studio) {
         studio.requests.reload = !studio.document.hasUnsavedEdits();
         if (!studio.requests.reload) studio.notices.offersReload = true;
     }},
    {Action::Save, "Save", {'S', true}, saveOrAskWhere},
    {Action::SaveAs, "Save as...", {'S', true, true}, [](Studio& studio) { studio.dialog = Dialog::SaveAs; }},
    {Action::AddModel, "Add a model...", {'I', true}, [](Studio& studio) { studio.dialog = Dialog::AddModel; }},
    {Action::Render,
     "Render...",
     {'E', true},
     [](Studio& studio) { studio.dialog = Dialog::Render; },
     "Makes a picture or a video of what you see."},
    {Action::Screenshot, "Screenshot", {GLFW_KEY_F12}, [](Studio& studio) { studio.requests.screenshot = true; }},
    {Action::Quit, "Quit", {'Q', true}, [](Studio& studio) { studio.requests.pendingClose = PendingClose{}; }},
    {Action::Undo, "Undo", {'Z', true}, stepThroughHistory<false>},
    {Action::Redo, "Redo", {'Y', true}, stepThroughHistory<true>},
    {Action::Duplicate, "Duplicate", {'D', true}, duplicateSelection},
    {Action::Delete, "Delete", {GLFW_KEY_DELETE}, deleteSelection},
    {Action::DropToFloor,
     "Drop to floor",
     {GLFW_KEY_END},
     dropSelectionToFloor,
     "Lowers the selection until it rests on something."},
    {Action::Hide, "Hide", {GLFW_KEY_X}, hideSelection, "Hides the selection. Its tick in the tree shows it again."},
    {Action::Isolate, "Isolate", {GLFW_KEY_Z}, isolateSelection, "Hides all but the selection."},
    {Action::ShowAll, "Show all", {'H', true}, [](Studio& studio) { showAll(studio.document.edit("Show all")); }},
    {Action::Deselect, "Deselect, close", {GLFW_KEY_ESCAPE}, backOut},
    {Action::MoveTool,
     "Move",
     {GLFW_KEY_G},
     takeTool<Tool::Move>,
     "Drag an arrow to move the selection. Ctrl snaps to round amounts."},
    {Action::TurnTool,
     "Turn",
     {GLFW_KEY_R},
     takeTool<Tool::Turn>,
     "Drag a ring to turn the selection. Ctrl snaps to 15 degrees."},
    {Action::ScaleTool,
     "Scale",
     {GLFW_KEY_T},
     takeTool<Tool::Scale>,
     "Drag a knob to stretch the selection, or the middle to scale it evenly."},
    {Action::NextMode, "Fly, orbit, walk", {GLFW_KEY_M}, nextMoveMode},
    {Action::StandTool,
     "Stand here",
     {GLFW_KEY_J},
     takeTool<Tool::Stand>,
     "Click the floor to stand on it, at a person's height, and walk from there."},
    {Action::Frame, "Frame the selection", {GLFW_KEY_F}, frameSelection},
    {Action::Home,
     "The file's camera",
     {GLFW_KEY_HOME},
     [](Studio& studio) { jumpTo(studio, studio.document.homeCamera()); }},
    {Action::KeepView,
     "Make this the file's camera",
     {'K', true},
     [](Studio& studio) {
         if (const ClipTime clipTime = studio.clips().clipTime(); clipTime != studio.scene().settings.clipTime)
             studio.document.edit("Keep the view").settings.clipTime = clipTime;
         studio.document.editCamera("Keep the view", studio.scene().camera, true);
         studio.notices.say("The scene will be saved with this view");
     }},
    {Action::AddBookmark,
     "Add bookmark",
     {GLFW_KEY_B},
     addBookmark,
     "Remembers this view. The keys 1 to 9 go back to it."},
    {Action::AddPathKey,
     "Add path key",
     {GLFW_KEY_K},
     addPathKey,
     "Adds this view to the camera's path, which Render can film."},
    {Action::PlayPath, "Play, pause", {GLFW_KEY_SPACE}, togglePlayback},
    {Action::RayTool,
     "Rays",
     {GLFW_KEY_I},
     takeTool<Tool::Rays>,
     "Click a pixel to see every ray that made it, on both back ends."},
    {Action::FocusTool,
     "Click to focus",
     {GLFW_KEY_O},
     takeTool<Tool::Focus>,
     "Click what should be sharp; the rest blurs, as through a real lens."},
    {Action::MeasureTool,
     "Measure",
     {GLFW_KEY_U},
     takeTool<Tool::Measure>,
     "Click two points to see how far apart they are."},
    {Action::CropFrame,
     "The output's frame",
     {GLFW_KEY_Y},
     toggleView<&ViewOptions::cropFrame>,
     "Shows the edges of the picture that Render would make."},
    {Action::NextComparison,
     "Compare",
     {GLFW_KEY_C},
     [](Studio& studio) { cycle(studio, studio.view.comparison, kComparisons); },
     "Traces the picture on Vulkan and on the CPU reference, and shows where they differ."},
    {Action::NextShow,
     "Normals, depth, ...",
     {GLFW_KEY_V},
     [](Studio& studio) { cycle(studio, studio.view.show, kShows); }},
    {Action::SwitchIntegrator, "Whitted or path", {GLFW_KEY_P}, switchIntegrator},
    {Action::SwitchDenoise, "Denoise", {GLFW_KEY_N}, switchDenoise},
    {Action::Overlay, "Hide the overlay", {GLFW_KEY_H}, toggleView<&ViewOptions::overlay>},
    {Action::Fullscreen, "Fullscreen", {GLFW_KEY_F11}, toggleView<&ViewOptions::fullscreen>},
    {Action::Help, "Keys", {GLFW_KEY_F1}, toggleView<&ViewOptions::help>, "Lists the keys and what the mouse does."},
};

static_assert([] {
    int index = 0;
    for (const ActionInfo& info : kActions) {
        if (int(info.action) != index++) return false;
    }
    return true;
}());

bool matchesShortcut(const KeyPress& press, const Shortcut& shortcut) {
    if (press.control != shortcut.control) return false;
    return press.control ? press.letter == shortcut.key && press.shift == shortcut.shift : press.key == shortcut.key;
}

}  // namespace

std::span<const ActionInfo> allActions() {
    return kActions;
}

const ActionInfo& actionInfo(Action action) {
    return kActions[int(action)];
}

std::string shortcutLabel(Action action) {
    const Shortcut shortcut = actionInfo(action).shortcut;
    if (!shortcut.control) return keyLabel(shortcut.key);
    return std::string(shortcut.shift ? "Ctrl+Shift+" : "Ctrl+") + char(shortcut.key);
}

bool canPerform(const Studio& studio, Action action) {
    switch (action) {
        case Action::Quit:
        case Action::Help:
        case Action::Fullscreen: return true;
        case Action::Undo: return !studio.document.history().undoLabel().empty();
        case Action::Redo: return !studio.document.history().redoLabel().empty();
        case Action::Duplicate:
        case Action::Delete: return bool(studio.selection);
        case Action::Reload:
        case Action::NextFile:
        case Action::PreviousFile: return studio.document.isNative() || !studio.document.opened().format.empty();
        case Action::DropToFloor:
        case Action::Hide:
        case Action::Isolate: return studio.selection.isObject();
        case Action::PlayPath: return studio.scene().cameraPath.keys.size() > 1 || !clipsOf(studio.scene()).empty();
        default: return studio.document.isOpen();
    }
}

void perform(Studio& studio, Action action) {
    studio.document.endEdit();
    if (canPerform(studio, action)) actionInfo(action).run(studio);
    studio.document.endEdit();
}

void performShortcut(Studio& studio, const KeyPress& press) {
    if (matchesShortcut(press, {'Z', true, true})) perform(studio, Action::Redo);
    if (!press.control && press.key >= GLFW_KEY_1 && press.key <= GLFW_KEY_9)
        goToBookmark(studio, press.key - GLFW_KEY_1);
    for (const ActionInfo& info : kActions) {
        const bool repeats = info.action == Action::Undo || info.action == Action::Redo;
        if (matchesShortcut(press, info.shortcut) && (repeats || !press.repeated)) perform(studio, info.action);
    }
}

}  // namespace raywalk
