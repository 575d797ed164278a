#pragma once

#include <imgui.h>

namespace raywalk {

namespace palette {

inline constexpr ImU32 kText = IM_COL32(232, 235, 240, 255);
inline constexpr ImU32 kDim = IM_COL32(146, 154, 168, 255);
inline constexpr ImU32 kPanel = IM_COL32(22, 25, 31, 255);
inline constexpr ImU32 kRim = IM_COL32(10, 12, 16, 170);
inline constexpr ImU32 kAccent = IM_COL32(255, 176, 64, 255);
inline constexpr ImU32 kGood = IM_COL32(110, 214, 150, 255);
inline constexpr ImU32 kError = IM_COL32(255, 120, 112, 255);
inline constexpr ImU32 kParting = IM_COL32(255, 96, 220, 255);
inline constexpr ImU32 kAxes[] = {IM_COL32(244, 88, 92, 255), IM_COL32(128, 214, 84, 255), IM_COL32(84, 148, 255, 255)};

}  // namespace palette

// `scale` is the screen's density, as a multiple of 96 dpi.
void applyTheme(float scale);
void loadInterfaceFont(float scale);

// From the units of a 96 dpi screen to the window's.
[[nodiscard]] float scaled(float units);

}  // namespace raywalk
