#pragma once

#include <set>
#include "viewer/display/input.h"
#include "viewer/studio/studio.h"

// Each panel has a file of its own. A panel that others must keep clear of returns its inner edge.
namespace raywalk {

// The rows of the tree of objects and parts, kept until the scene, the search or a branch changes.
struct SceneList {
    std::string search;
    std::optional<std::size_t> withVariants;  // The first node that has any.
    struct Row {
        ObjectPart part;
        int depth = 0;
        std::string label;
        bool branches = false;
        bool hidden = false;  // Itself, or along with what it is in.
    };
    std::vector<Row> rows;
    std::set<ObjectPart> flipped;  // Branches that are not as at first, when only a lone model is open.
    Selection revealed;
    std::uint64_t revision = 0;
};

[[nodiscard]] float drawToolbar(Studio& studio);
[[nodiscard]] float drawStatusBar(Studio& studio);
// Only for a scene that has clips.
[[nodiscard]] float drawTimeline(Studio& studio, float bottom);
// Only for a scene that has a camera path.
[[nodiscard]] float drawPathTimeline(Studio& studio, float bottom);
// Of the window's width; all of it, if too little would be left.
[[nodiscard]] float fractionBesidePanel();
[[nodiscard]] float drawSidePanel(Studio& studio, SceneList& list, float toolbarRight, float bottom);
void drawRayPanel(Studio& studio, float right, float bottom);
void drawNotices(Studio& studio);
void drawHelp(Studio& studio);
void drawUnsavedQuestion(Studio& studio, const std::vector<KeyPress>& presses);

// The side panel's tabs.
void drawSceneTab(Studio& studio, SceneList& list);
void drawPartTree(Studio& studio, SceneList& list);
void drawMaterialTab(Studio& studio);
void drawLightsTab(Studio& studio);
void drawCameraTab(Studio& studio);
void drawRenderTab(Studio& studio);

// Menu items, for a popup that the caller has begun.
void drawShapeChoices(Studio& studio);
void drawLightChoices(Studio& studio);

// What lengths are dragged in proportion to.
[[nodiscard]] float typicalLength(Studio& studio);

}  // namespace raywalk
