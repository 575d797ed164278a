#pragma once

#include "viewer/driven_viewer.h"

// What a person does in the window, each with the condition that ends it.
namespace raywalk::test {

// In two frames at least, which must still make one step of the history.
void dragToEdit(DrivenViewer& viewer, ivec2 from, ivec2 by);
// With the left button, in steps that each take a frame.
void drag(DrivenViewer& viewer, ivec2 from, ivec2 to);
void pressToEdit(DrivenViewer& viewer, const std::string& key);
void takeTool(DrivenViewer& viewer, const std::string& key, Tool tool);
void awaitDialog(DrivenViewer& viewer, Dialog dialog);

// Waits for the button, row or field with that label to come to rest.
[[nodiscard]] ivec2 findControl(DrivenViewer& viewer, const std::string& label);
void clickControls(DrivenViewer& viewer, std::initializer_list<std::string> labels);
// Or closes the one that is open.
void openTab(DrivenViewer& viewer, std::optional<SideTab> tab);
void typeInto(DrivenViewer& viewer, const std::string& label, const std::string& text);

}  // namespace raywalk::test
