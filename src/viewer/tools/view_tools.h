#pragma once

#include "viewer/display/input.h"
#include "viewer/tools/gizmo.h"
#include "viewer/tools/outline.h"

namespace raywalk {

// What a click does in the picture, and everything that is drawn in the scene.
class ViewTools {
public:
    // Before the camera moves. `mouseFree`: the cursor is over no panel.
    void handle(Studio& studio, const Input& input, bool mouseFree);
    // After it has.
    void draw(Studio& studio, const Input& input, bool mouseFree);

    [[nodiscard]] static std::optional<std::size_t> materialAt(Studio& studio, vec2 position);

    // On the surface at that place in the window, or else as far off as the camera's target.
    [[nodiscard]] static vec3 pointAt(Studio& studio, vec2 position);

    // Puts back what the drag in progress has changed.
    void cancelDrag(Studio& studio);

    [[nodiscard]] bool editing() const { return gizmo_.held(); }
    // The left button went down on the picture, and no tool took it.
    [[nodiscard]] bool leftDragFree() const { return press_ == Press::Dragged; }

private:
    enum class Press { None, Click, Dragged, Gizmo, Wipe };

    void beginPress(Studio& studio, const ViewProjection& view, vec2 position);
    static void click(Studio& studio, const ViewProjection& view, vec2 position, bool withControl);
    void handleRightButton(Studio& studio, const ViewProjection& view, const Input& input, bool mouseFree);
    void drawSelection(Studio& studio, Canvas& canvas);

    Press press_ = Press::None;
    bool isSecondPress_ = false;
    bool released_ = false;
    std::optional<float> rightTravel_;  // While the right button is down, and may still be a click.
    Gizmo gizmo_;
    SelectionOutline outline_;
};

}  // namespace raywalk
