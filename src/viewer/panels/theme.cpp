#include "viewer/panels/theme.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "core/platform.h"
#include "core/platform_process.h"

namespace raywalk {
namespace {

constexpr float kFontUnits = 15;

// Latin, Greek and Cyrillic, for the names in people's scenes.
constexpr ImWchar kGlyphRanges[] = {0x20, 0x24f, 0x370, 0x52f, 0x2010, 0x2027, 0};

void paint(ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = ImColor(color);
}

// The packages carry the font, in the program's folder on Windows and among the shared files elsewhere.
std::filesystem::path interfaceFontFile() {
    const std::filesystem::path beside = programFile().parent_path();
    std::vector<std::filesystem::path> files = systemFontFiles();
    files.insert(files.begin(), {beside / "DejaVuSans.ttf", beside / "../share/raywalk/DejaVuSans.ttf"});
    std::error_code unknown;
    const auto found = std::ranges::find_if(files, [&](const auto& file) { return is_regular_file(file, unknown); });
    return found != files.end() ? *found : std::filesystem::path();
}

}  // namespace

void applyTheme(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {4, 4};
    style.CellPadding = {6, 2};
    style.WindowMinSize = {16, 16};
    style.WindowRounding = style.PopupRounding = 8;
    style.FrameRounding = style.GrabRounding = style.ChildRounding = 4;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;
    style.ScaleAllSizes(scale);

    paint(palette::kText, {ImGuiCol_Text});
    paint(palette::kDim, {ImGuiCol_TextDisabled});
    paint(palette::kPanel, {ImGuiCol_WindowBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    paint(IM_COL32(30, 34, 42, 255), {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
    paint(IM_COL32(38, 43, 53, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TableBorderLight});
    paint(IM_COL32(53, 60, 74, 255), {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                                      ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderStrong});
    paint(IM_COL32(68, 76, 93, 255),
          {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrab});
    paint(IM_COL32(92, 70, 38, 255), {ImGuiCol_Header, ImGuiCol_TextSelectedBg});
    paint(IM_COL32(255, 176, 64, 110), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    paint(palette::kAccent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
    paint(IM_COL32(0, 0, 0, 110), {ImGuiCol_ModalWindowDimBg});
    paint(0, {ImGuiCol_ScrollbarBg});
}

void loadInterfaceFont(float scale) {
    ImFontConfig config;
    config.SizePixels = std::round(kFontUnits * scale);
    config.OversampleH = 2;
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    if (const auto file = interfaceFontFile(); !file.empty()) {
        atlas.AddFontFromFileTTF(file.string().c_str(), config.SizePixels, &config, kGlyphRanges);
    } else {
        atlas.AddFontDefault(&config);
    }
}

float scaled(float units) {
    return units * ImGui::GetFontSize() / kFontUnits;
}

}  // namespace raywalk
