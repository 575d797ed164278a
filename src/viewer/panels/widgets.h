#pragma once

#include <functional>
#include <span>
#include <string>

#include "viewer/panels/icons.h"
#include "viewer/panels/theme.h"
#include "viewer/studio/actions.h"

namespace raywalk {

// The gap between a panel and the window's edge.
[[nodiscard]] float panelMargin();

// A panel without a title bar, which stays where it is put. `anchor` is the fraction of its size that lies left of and
// above `position`. A side of 0 fits the content. Always end it with ImGui::End().
void beginPanel(const char* id, ImVec2 position, ImVec2 anchor, ImVec2 size = {});

// A panel of one row, with a narrow rim.
void beginStrip(const char* id, ImVec2 position, ImVec2 anchor, float width = 0);
[[nodiscard]] float stripHeight();

// Shows a dialog in the middle of the window while `open`. If it returns true, end it with ImGui::EndPopup().
bool beginDialog(const char* id, bool open, float width);

// The widgets below show users' text as it is, and never as a format.
void text(const std::string& content, ImU32 color = palette::kText);
void wrappedText(const std::string& content, ImU32 color = palette::kDim);
void heading(const std::string& content);
void tooltip(const std::string& content);
bool selectableRow(const std::string& content, bool selected, ImU32 color = palette::kText);
bool textInput(const char* id, std::string& content, ImGuiInputTextFlags flags = 0, const char* hint = "");

// For tests, which click by label: notes where the last item lies, and tells where one lay in the last frame.
void noteControl(std::string_view label, std::optional<vec2> place = {});
[[nodiscard]] std::optional<vec2> placeOfControl(const std::string& label);
void forgetControls();
// Scrolls to the control of that label when it is next drawn.
void revealControl(const std::string& label);

bool menuItem(const std::string& label, const std::string& shortcut = {}, bool checked = false, bool enabled = true);

// Lit while `on`.
bool toggleButton(const char* label, bool on, float width = 0);
// Without `showsLabel`, the label only names it.
bool iconButton(Icon icon, const std::string& label, bool on, bool showsLabel, float width = 0);
void actionButton(Studio& studio, Action action, bool on = false);
void actionButton(Studio& studio, Action action, Icon icon, bool on = false, bool showsLabel = false);
void actionItems(Studio& studio, std::initializer_list<Action> actions);

// A heading that a click opens and closes. Returns whether it is open.
bool fold(const char* label, bool openAtFirst = false);

// Draws it at that corner, over a placeholder while there is none.
void drawThumbnail(Studio& studio, const std::string& place, const Thumbnails::Subject& subject, ImVec2 corner,
                   ImVec2 size);
// After a material's widget: lets it be dragged into the picture.
void dragMaterial(Studio& studio, const std::string& place, const Material& material, ImVec2 swatch);

// Add, with the menu that `choices` draws, then Duplicate and Delete, on one line.
void listButtons(Studio& studio, bool hasSelection, void (*choices)(Studio&));

// A list of any length, of which only the visible rows are laid out. Returns the row that was clicked.
// It scrolls to `selected` when that changes.
[[nodiscard]] std::optional<std::size_t> longList(const char* id, std::size_t count, int maxRows,
                                                  std::optional<std::size_t> selected,
                                                  const std::function<std::string(std::size_t)>& label);

}  // namespace raywalk
