#include "viewer/panels/icons.h"

#include <vector>

#include "core/overloaded.h"
#include "viewer/panels/theme.h"

namespace raywalk {
namespace {

constexpr float kIconGrid = 16;

// On a grid of 16 by 16, with y down. Three numbers are a circle's x, y and radius; five add the turns at which an arc
// begins and ends; an even count is a line through points.
using Strokes = std::vector<std::vector<float>>;

// clang-format off
Strokes strokesOf(Icon icon) {
    switch (icon) {
        case Icon::Move: return {{8, 1, 8, 15}, {1, 8, 15, 8}, {6, 3, 8, 1, 10, 3}, {6, 13, 8, 15, 10, 13},
                                 {3, 6, 1, 8, 3, 10}, {13, 6, 15, 8, 13, 10}};
        case Icon::Turn: return {{8, 8, 6, 0.04f, 0.9f}, {13.5f, 1, 13.5f, 5, 9.5f, 5}};
        case Icon::Scale: return {{2, 8, 8, 8, 8, 14, 2, 14, 2, 8}, {8, 8, 14, 2}, {9.5f, 2, 14, 2, 14, 6.5f}};
        case Icon::Measure: return {{1, 5, 15, 5, 15, 11, 1, 11, 1, 5}, {4.5f, 5, 4.5f, 8}, {8, 5, 8, 9}, {11.5f, 5, 11.5f, 8}};
        case Icon::Walker: return {{8.5f, 2.5f, 1.5f}, {8, 5, 7.5f, 10, 4.5f, 15}, {7.5f, 10, 10, 12, 10.5f, 15},
                                   {4, 9, 5, 6.5f, 8, 5.5f, 10, 8, 12.5f, 8.5f}};
        case Icon::Rays: return {{1, 13.5f, 15, 13.5f}, {1.5f, 3, 7, 13, 13.5f, 3}, {10, 3.5f, 13.5f, 3, 14.5f, 6.5f}};
        case Icon::Compare: return {{6, 3, 1, 3, 1, 13, 6, 13}, {10, 3, 15, 3, 15, 13, 10, 13}, {8, 0.5f, 8, 15.5f}};
        case Icon::Render: return {{1, 2, 15, 2, 15, 14, 1, 14, 1, 2}, {1, 12, 5.5f, 7, 9, 11, 11, 9, 15, 13}, {11.5f, 5.5f, 1}};
        case Icon::Help: return {{8, 5, 3.5f, 0.5f, 1.2f}, {9, 8.3f, 8, 9, 8, 11}, {8, 14, 0.5f}};
        case Icon::Scene: return {{8, 1, 14, 4.5f, 14, 11.5f, 8, 15, 2, 11.5f, 2, 4.5f, 8, 1}, {2, 4.5f, 8, 8, 14, 4.5f}, {8, 8, 8, 15}};
        case Icon::Material: return {{8, 8, 6.5f}, {8, 8, 3.5f, 0.5f, 0.75f}};
        case Icon::Lights: return {{8, 6, 4.7f, 0.34f, 1.16f}, {5.5f, 10, 5.5f, 12.5f, 10.5f, 12.5f, 10.5f, 10}, {6.5f, 15, 9.5f, 15}};
        case Icon::Camera: return {{1, 4, 11, 4, 11, 12, 1, 12, 1, 4}, {11, 7, 15, 4.5f, 15, 11.5f, 11, 9}};
        case Icon::Settings: return {{1, 4, 3, 4}, {5, 4, 2}, {7, 4, 15, 4}, {1, 12, 9, 12}, {11, 12, 2}, {13, 12, 15, 12}};
        case Icon::PointLight: return {{8, 8, 1}, {8, 2, 8, 4.5f}, {8, 11.5f, 8, 14}, {2, 8, 4.5f, 8}, {11.5f, 8, 14, 8}};
        case Icon::SpotLight: return {{6.5f, 2, 9.5f, 2, 13.5f, 12, 2.5f, 12, 6.5f, 2}};
        case Icon::Sun: return {{8, 8, 3}, {8, 1, 8, 3}, {8, 13, 8, 15}, {1, 8, 3, 8}, {13, 8, 15, 8}, {3, 3, 4.4f, 4.4f},
                                {11.6f, 11.6f, 13, 13}, {13, 3, 11.6f, 4.4f}, {4.4f, 11.6f, 3, 13}};
        case Icon::BallLight: return {{8, 8, 5.5f}, {8, 8, 1}};
        case Icon::AreaLight: return {{2.5f, 3, 13.5f, 3, 13.5f, 8, 2.5f, 8, 2.5f, 3}, {4.5f, 10.5f, 3.5f, 13}, {8, 10.5f, 8, 13.5f},
                                      {11.5f, 10.5f, 12.5f, 13}};
        case Icon::Add: return {{8, 2, 8, 14}, {2, 8, 14, 8}};
        case Icon::Duplicate: return {{6, 6, 14, 6, 14, 14, 6, 14, 6, 6}, {3.5f, 10, 2, 10, 2, 2, 10, 2, 10, 3.5f}};
        case Icon::Delete: return {{2, 4, 14, 4}, {3.5f, 4, 4.5f, 15, 11.5f, 15, 12.5f, 4}, {6, 4, 6, 1.5f, 10, 1.5f, 10, 4}, {8, 7, 8, 12}};
        case Icon::Hide: return {{8, 13, 8.6f, 0.6f, 0.9f}, {8, 3, 8.6f, 0.1f, 0.4f}, {2.5f, 14, 13.5f, 2}};
        case Icon::Isolate: return {{1, 5, 1, 1, 5, 1}, {11, 1, 15, 1, 15, 5}, {15, 11, 15, 15, 11, 15}, {5, 15, 1, 15, 1, 11}, {8, 8, 2.5f}};
        case Icon::ShowAll: return {{8, 13, 8.6f, 0.6f, 0.9f}, {8, 3, 8.6f, 0.1f, 0.4f}, {8, 8, 1.3f}};
        case Icon::DropToFloor: return {{8, 1, 8, 11}, {4, 7, 8, 11, 12, 7}, {1, 14.5f, 15, 14.5f}};
    }
    return {};
}
// clang-format on

}  // namespace

float iconSide() {
    return scaled(kIconGrid);
}

void drawIcon(ImDrawList& list, Icon icon, ImVec2 middle, ImU32 color) {
    const float unit = iconSide() / kIconGrid;
    const auto placed = [&](float x, float y) {
        return ImVec2(middle.x + unit * (x - kIconGrid / 2), middle.y + unit * (y - kIconGrid / 2));
    };
    for (const std::vector<float>& stroke : strokesOf(icon)) {
        if (stroke.size() % 2 == 0) {
            for (std::size_t at = 0; at < stroke.size(); at += 2) list.PathLineTo(placed(stroke[at], stroke[at + 1]));
        } else {
            const vec2 turns = stroke.size() == 5 ? vec2(stroke[3], stroke[4]) : vec2(0, 1);
            list.PathArcTo(placed(stroke[0], stroke[1]), unit * stroke[2], 2 * kPi * turns.x, 2 * kPi * turns.y, 16);
        }
        list.PathStroke(color, 0, 1.4f * unit);
    }
}

Icon iconOf(const LightSource& source) {
    return std::visit(
        Overloaded{[](const SpotLight&) { return Icon::SpotLight; }, [](const DirectionalLight&) { return Icon::Sun; },
                   [](const BallLight&) { return Icon::BallLight; }, [](const AreaLight&) { return Icon::AreaLight; },
                   [](const auto&) { return Icon::PointLight; }},
        source);
}

}  // namespace raywalk
