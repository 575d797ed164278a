#pragma once

#include <span>

#include "viewer/display/input.h"
#include "viewer/studio/studio.h"

namespace raywalk {

// What keys, menus and buttons can do.
enum class Action {
    New,
    Open,
    NextFile,
    PreviousFile,
    Reload,
    Save,
    SaveAs,
    AddModel,
    Render,
    Screenshot,
    Quit,
    Undo,
    Redo,
    Duplicate,
    Delete,
    DropToFloor,
    Hide,
    Isolate,
    ShowAll,
    Deselect,
    MoveTool,
    TurnTool,
    ScaleTool,
    NextMode,
    StandTool,
    Frame,
    Home,
    KeepView,
    AddBookmark,
    AddPathKey,
    PlayPath,
    RayTool,
    FocusTool,
    MeasureTool,
    CropFrame,
    NextComparison,
    NextShow,
    SwitchIntegrator,
    SwitchDenoise,
    Overlay,
    Fullscreen,
    Help,
};

// With Ctrl, `key` is a letter as the user's layout prints it. Without, it is a place on the keyboard, as the
// keys for moving are, so that the two never collide.
struct Shortcut {
    int key = 0;
    bool control = false;
    bool shift = false;
};

struct ActionInfo {
    Action action;
    const char* label;
    Shortcut shortcut;
    void (*run)(Studio&);
    const char* help = nullptr;  // For its button's tooltip, where the label does not say enough.
};

// In the order of Action.
[[nodiscard]] std::span<const ActionInfo> allActions();
[[nodiscard]] const ActionInfo& actionInfo(Action action);
[[nodiscard]] std::string shortcutLabel(Action action);

[[nodiscard]] bool canPerform(const Studio& studio, Action action);
void perform(Studio& studio, Action action);
void performShortcut(Studio& studio, const KeyPress& press);

}  // namespace raywalk
