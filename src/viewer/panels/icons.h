#pragma once

#include <imgui.h>

#include "scene/light.h"

namespace raywalk {

enum class Icon {
    Move,
    Turn,
    Scale,
    Measure,
    Walker,
    Rays,
    Compare,
    Render,
    Help,
    Scene,
    Material,
    Lights,
    Camera,
    Settings,
    PointLight,
    SpotLight,
    Sun,
    BallLight,
    AreaLight,
    Add,
    Duplicate,
    Delete,
    Hide,
    Isolate,
    ShowAll,
    DropToFloor,
};

// The side of an icon's square, in the window's units.
[[nodiscard]] float iconSide();
// Icons are strokes, so they are sharp on a screen of any density and need no font.
void drawIcon(ImDrawList& list, Icon icon, ImVec2 middle, ImU32 color);
[[nodiscard]] Icon iconOf(const LightSource& source);

}  // namespace raywalk
