#pragma once

#include <imgui.h>

#include "viewer/studio/studio.h"

namespace raywalk {

// Asks what to render, and shows the picture as it forms.
class RenderDialog {
public:
    void draw(Studio& studio);

private:
    void drawPicture(Studio& studio, ImVec2 room);
    void drawButtons(Studio& studio);

    std::string replaceAskedFor_;
    std::string sceneFileChosenFor_;
    bool showsResult_ = false;  // And not a preview of the next render.
    bool resultWasSeen_ = false;
};

}  // namespace raywalk
