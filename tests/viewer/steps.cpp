#include "viewer/steps.h"

#include <imgui.h>

#include "viewer/panels/widgets.h"

namespace raywalk::test {

void dragToEdit(DrivenViewer& viewer, ivec2 from, ivec2 by) {
    const auto revision = [](Studio& studio) { return studio.document.revision(); };
    viewer.point(from);
    viewer.send("mousedown 1");
    for (const ivec2 place : {from + by / 2, from + by}) {
        const auto before = viewer.read(revision);
        viewer.point(place);
        viewer.await("an edit by dragging", [&](Studio& studio) { return revision(studio) != before; });
    }
    viewer.send("mouseup 1");
    viewer.await("the end of the drag", [](Studio& studio) { return !studio.document.isEditing(); });
}

void drag(DrivenViewer& viewer, ivec2 from, ivec2 to) {
    const auto moveTo = [&](ivec2 place) {
        viewer.point(place);
        viewer.await("the cursor there",
                     [&](Studio&) { return ivec2(ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y) == place; });
    };
    moveTo(from);
    viewer.send("mousedown 1");
    viewer.await("a press", [](Studio&) { return ImGui::GetIO().MouseDown[0]; });
    moveTo((from + to) / 2);
    moveTo(to);
    viewer.send("mouseup 1");
    viewer.await("a release", [](Studio&) { return !ImGui::GetIO().MouseDown[0]; });
}

void pressToEdit(DrivenViewer& viewer, const std::string& key) {
    const auto state = [](Studio& studio) { return studio.document.history().state(); };
    const auto before = viewer.read(state);
    viewer.send("key " + key);
    viewer.await("an edit by " + key, [&](Studio& studio) { return state(studio) != before; });
}

void takeTool(DrivenViewer& viewer, const std::string& key, Tool tool) {
    viewer.send("key " + key);
    viewer.await("another tool", [&](Studio& studio) { return studio.view.tool == tool; });
}

void awaitDialog(DrivenViewer& viewer, Dialog dialog) {
    viewer.await("another dialog", [&](Studio& studio) { return studio.dialog == dialog; });
}

ivec2 findControl(DrivenViewer& viewer, const std::string& label) {
    std::optional<vec2> place;
    int framesAtRest = 0;
    viewer.await("a control named " + label, [&](Studio& studio) {
        const std::optional<vec2> now = placeOfControl(label);
        revealControl(now ? "" : label);
        if (!now) studio.requests.redraw = true;
        framesAtRest = now && std::exchange(place, now) == now ? framesAtRest + 1 : 0;
        return framesAtRest == 2;
    });
    return {place.value_or(vec2(0))};
}

void clickControls(DrivenViewer& viewer, std::initializer_list<std::string> labels) {
    for (const std::string& label : labels) {
        const ivec2 place = findControl(viewer, label);
        viewer.point(place);
        viewer.await("the cursor on " + label,
                     [&](Studio&) { return ivec2(ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y) == place; });
        for (const bool down : {true, false}) {
            viewer.send(down ? "mousedown 1" : "mouseup 1");
            viewer.await("a click on " + label, [&](Studio&) { return ImGui::GetIO().MouseDown[0] == down; });
        }
    }
}

void openTab(DrivenViewer& viewer, std::optional<SideTab> tab) {
    constexpr std::array kLabels{"Scene", "Material", "Lights", "Camera", "Render"};
    const auto open = viewer.read([](Studio& studio) { return studio.view.tab; });
    if (open != tab) clickControls(viewer, {kLabels.at(std::size_t(tab.value_or(open.value_or(SideTab{}))))});
    viewer.await("another tab", [&](Studio& studio) { return studio.view.tab == tab; });
}

void typeInto(DrivenViewer& viewer, const std::string& label, const std::string& text) {
    clickControls(viewer, {label});
    viewer.await("a field that takes text", [](Studio&) { return ImGui::GetIO().WantTextInput; });
    outputOf({"xdotool", "type", "--delay", "2", text});
    viewer.send("key Return");
    viewer.await("the end of typing", [](Studio&) { return !ImGui::GetIO().WantTextInput; });
}

}  // namespace raywalk::test
