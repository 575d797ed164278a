#include "viewer/panels/widgets.h"

#include <utility>

#include <algorithm>
#include <map>

#include <imgui_internal.h>

#include "viewer/display/picture_painter.h"

namespace raywalk {

namespace {

thread_local std::map<std::string, vec2, std::less<>> controlPlaces;
thread_local std::string wantedControl;

std::string actionHelp(Action action) {
    const ActionInfo& info = actionInfo(action);
    return std::string(info.label) + "  (" + shortcutLabel(action) + ")" +
           (info.help ? std::string("\n") + info.help : "");
}

}  // namespace

void noteControl(std::string_view label, std::optional<vec2> place) {
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    const vec2 middle = place.value_or(0.5f * vec2(low.x + high.x, low.y + high.y));
    label = label.substr(0, label.find("##"));
    if (ImGui::IsRectVisible({middle.x - 1, middle.y - 1}, {middle.x + 1, middle.y + 1})) {
        controlPlaces[std::string(label)] = middle;
    } else if (label == wantedControl) {
        ImGui::ScrollToItem();
    }
}

void revealControl(const std::string& label) {
    wantedControl = label;
}

std::optional<vec2> placeOfControl(const std::string& label) {
    const auto place = controlPlaces.find(label);
    return place == controlPlaces.end() ? std::nullopt : std::optional(place->second);
}

void forgetControls() {
    controlPlaces.clear();
}

bool menuItem(const std::string& label, const std::string& shortcut, bool checked, bool enabled) {
    std::string shown = label;
    for (std::size_t at = 0; (at = shown.find("##", at)) != shown.npos;)
        shown.insert(++at, " ");  // ImGui hides the rest.
    const bool clicked = ImGui::MenuItem(shown.c_str(), shortcut.c_str(), checked, enabled);
    noteControl(label);
    return clicked;
}

float panelMargin() {
    return std::round(scaled(10));
}

void beginPanel(const char* id, ImVec2 position, ImVec2 anchor, ImVec2 size) {
    ImGui::SetNextWindowPos(position, ImGuiCond_Always, anchor);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNavFocus);
}

float stripHeight() {
    return ImGui::GetFrameHeight() + 2 * std::round(scaled(6));
}

void beginStrip(const char* id, ImVec2 position, ImVec2 anchor, float width) {
    const float rim = std::round(scaled(6));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(rim, rim));
    beginPanel(id, position, anchor, {width, stripHeight()});
    ImGui::PopStyleVar();
}

bool beginDialog(const char* id, bool open, float width) {
    if (open && !ImGui::IsPopupOpen(id)) ImGui::OpenPopup(id);
    if (!ImGui::IsPopupOpen(id)) return false;
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({std::min(width, window.x - 2 * panelMargin()), 0});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {window.x, window.y - 2 * panelMargin()});
    if (!ImGui::BeginPopupModal(id, nullptr,
                                ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) {
        return false;
    }
    if (open) return true;
    ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return false;
}

void text(const std::string& content, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(content.data(), content.data() + content.size());
    ImGui::PopStyleColor();
}

void wrappedText(const std::string& content, ImU32 color) {
    ImGui::PushTextWrapPos(0);
    text(content, color);
    ImGui::PopTextWrapPos();
}

void heading(const std::string& content) {
    ImGui::Dummy({0, scaled(2)});
    text(content, palette::kAccent);
}

void tooltip(const std::string& content) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(scaled(420));
    ImGui::TextUnformatted(content.c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool selectableRow(const std::string& content, bool selected, ImU32 color) {
    // A label would be cut at "##", so the text is drawn on its own.
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::Selectable("##row", selected, ImGuiSelectableFlags_DontClosePopups);
    const std::string line = content.substr(0, content.find('\n'));
    noteControl(line);
    ImGui::GetWindowDrawList()->AddText(corner, color, line.c_str());
    if (corner.x + ImGui::CalcTextSize(line.c_str()).x > ImGui::GetItemRectMax().x) tooltip(line);
    return clicked;
}

bool textInput(const char* id, std::string& content, ImGuiInputTextFlags flags, const char* hint) {
    const auto grow = [](ImGuiInputTextCallbackData* data) {
        auto& target = *static_cast<std::string*>(data->UserData);
        target.resize(data->BufTextLen);
        data->Buf = target.data();
        return 0;
    };
    return ImGui::InputTextWithHint(id, hint, content.data(), content.capacity() + 1,
                                    flags | ImGuiInputTextFlags_CallbackResize, grow, &content);
}

bool toggleButton(const char* label, bool on, float width) {
    if (on) {
        for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive}) {
            ImGui::PushStyleColor(part, palette::kAccent);
        }
        ImGui::PushStyleColor(ImGuiCol_Text, palette::kPanel);
    }
    const bool clicked = ImGui::Button(label, {width, 0});
    noteControl(label);
    if (on) ImGui::PopStyleColor(4);
    return clicked;
}

void actionButton(Studio& studio, Action action, bool on) {
    ImGui::BeginDisabled(!canPerform(studio, action));
    const bool clicked = toggleButton(actionInfo(action).label, on);
    ImGui::EndDisabled();
    tooltip(actionHelp(action));
    if (clicked) perform(studio, action);
}

bool iconButton(Icon icon, const std::string& label, bool on, bool showsLabel, float width) {
    const float gap = scaled(5);
    const float content = iconSide() + (showsLabel ? gap + ImGui::CalcTextSize(label.c_str()).x : 0);
    const bool clicked = toggleButton(("##" + label).c_str(), on,
                                      width > 0 ? width : std::round(content + scaled(showsLabel ? 16 : 14)));
    noteControl(label);
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 size = ImGui::GetItemRectSize();
    const float left = std::floor(low.x + (size.x - content) / 2);
    const ImU32 color = ImGui::GetColorU32(on ? palette::kPanel : palette::kText);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    drawIcon(list, icon, {left + iconSide() / 2, std::floor(low.y + size.y / 2)}, color);
    if (showsLabel)
        list.AddText({left + iconSide() + gap, low.y + ImGui::GetStyle().FramePadding.y}, color, label.c_str());
    return clicked;
}

void actionButton(Studio& studio, Action action, Icon icon, bool on, bool showsLabel) {
    ImGui::BeginDisabled(!canPerform(studio, action));
    const bool clicked = iconButton(icon, actionInfo(action).label, on, showsLabel);
    ImGui::EndDisabled();
    tooltip(actionHelp(action));
    if (clicked) perform(studio, action);
}

void actionItems(Studio& studio, std::initializer_list<Action> actions) {
    for (const Action action : actions) {
        const ActionInfo& info = actionInfo(action);
        const bool checked = (action == Action::CropFrame && studio.view.cropFrame) ||
                             (action == Action::NextComparison && studio.view.comparison != Comparison::Off);
        if (menuItem(info.label, shortcutLabel(action), checked, canPerform(studio, action))) perform(studio, action);
        if (info.help) tooltip(info.help);
    }
}

bool fold(const char* label, bool openAtFirst) {
    ImGui::PushStyleColor(ImGuiCol_Text, palette::kAccent);
    const bool open = ImGui::TreeNodeEx(label, ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth |
                                                   (openAtFirst ? ImGuiTreeNodeFlags_DefaultOpen : 0));
    ImGui::PopStyleColor();
    noteControl(label);
    return open;
}

void drawThumbnail(Studio& studio, const std::string& place, const Thumbnails::Subject& subject, ImVec2 corner,
                   ImVec2 size) {
    const ImVec2 end(corner.x + size.x, corner.y + size.y);
    if (!ImGui::IsRectVisible(corner, end)) return;
    const float density = ImGui::GetIO().DisplayFramebufferScale.x;
    const Size pixels{std::max(int(std::lround(size.x * density)), 1), std::max(int(std::lround(size.y * density)), 1)};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    SharedPicture picture = studio.thumbnails.of(place, subject, pixels);
    if (!picture) list.AddRectFilled(corner, end, ImGui::GetColorU32(ImGuiCol_FrameBg), scaled(4));
    PicturePainter::current().add(list, std::move(picture), corner, end, scaled(4));
}

void dragMaterial(Studio& studio, const std::string& place, const Material& material, ImVec2 swatch) {
    const bool hasMoved = ImGui::GetIO().MouseDragMaxDistanceSqr[0] > scaled(4) * scaled(4);
    if (ImGui::IsItemActive() && hasMoved) {
        ImGui::BeginTooltip();
        drawThumbnail(studio, place, material, ImGui::GetCursorScreenPos(), swatch);
        ImGui::Dummy(swatch);
        ImGui::SameLine();
        text(material.name + "\nDrop it on a part.");
        ImGui::EndTooltip();
    }
    const bool overPanel = ImGui::GetCurrentContext()->HoveredWindow != nullptr;
    if (ImGui::IsItemDeactivated() && hasMoved && !overPanel) studio.droppedMaterial = material;
}

void listButtons(Studio& studio, bool hasSelection, void (*choices)(Studio&)) {
    if (iconButton(Icon::Add, "Add to the list", false, false)) ImGui::OpenPopup("Choices");
    tooltip("Adds one, in the middle of the view.");
    if (ImGui::BeginPopup("Choices")) {
        choices(studio);
        ImGui::EndPopup();
    }
    ImGui::BeginDisabled(!hasSelection);
    ImGui::SameLine();
    actionButton(studio, Action::Duplicate, Icon::Duplicate);
    ImGui::SameLine();
    actionButton(studio, Action::Delete, Icon::Delete);
    ImGui::EndDisabled();
}

std::optional<std::size_t> longList(const char* id, std::size_t count, int maxRows, std::optional<std::size_t> selected,
                                    const std::function<std::string(std::size_t)>& label) {
    const float rowHeight = ImGui::GetTextLineHeightWithSpacing();
    const float height =
        rowHeight * float(std::clamp<std::size_t>(count, 1, maxRows)) + ImGui::GetStyle().FramePadding.y;
    if (!ImGui::BeginListBox(id, {-FLT_MIN, height})) return std::nullopt;
    const int wanted = selected ? int(*selected) : -1;
    int& shown = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("shown"), -1);
    const float top = float(wanted) * rowHeight - ImGui::GetScrollY();
    if (std::exchange(shown, wanted) != wanted && selected && (top < 0 || top + rowHeight > height)) {
        ImGui::SetScrollY(float(wanted) * rowHeight - height / 2);
    }
    std::optional<std::size_t> clicked;
    ImGuiListClipper clipper;
    clipper.Begin(int(count), rowHeight);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            ImGui::PushID(row);
            if (selectableRow(label(row), row == wanted)) clicked = row;
            ImGui::PopID();
        }
    }
    ImGui::EndListBox();
    return clicked;
}

}  // namespace raywalk
