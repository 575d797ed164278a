#pragma once

#include <set>
#include "viewer/display/input.h"
#include "viewer/panels/model_facts.h"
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
    std::optional<SideTab> shownIn;
    std::uint64_t revision = 0;
};

// The scene's materials that match a search, kept until either changes.
struct MaterialList {
    std::string search;
    std::vector<std::size_t> rows;
    std::optional<Revision> revision;
    std::optional<std::size_t> revealed;
};

// What the side panel keeps between frames.
struct SidePanelState {
    SceneList sceneList;
    MaterialList materialList;
    ModelFacts facts;
};

[[nodiscard]] float drawToolbar(Studio& studio);
[[nodiscard]] float drawStatusBar(Studio& studio);
// Only for a scene that has clips.
[[nodiscard]] float drawTimeline(Studio& studio, float bottom);
// Only for a scene that has a camera path.
[[nodiscard]] float drawPathTimeline(Studio& studio, float bottom);
// Of the window's width; all of it, if too little would be left.
[[nodiscard]] float fractionBesidePanel(const ViewOptions& view);
[[nodiscard]] float drawSidePanel(Studio& studio, SidePanelState& state, float toolbarRight, float bottom);
// The library of materials or of lights, along the bottom, while that tab is open.
[[nodiscard]] float drawShelf(Studio& studio, float right, float bottom);
// The axes, and under a sky with a sun the compass.
void drawViewWidgets(Studio& studio, float right, float top);
void drawContextMenu(Studio& studio);
void drawRayPanel(Studio& studio, float right, float bottom);
void drawNotices(Studio& studio);
void drawHelp(Studio& studio);
void drawUnsavedQuestion(Studio& studio, const std::vector<KeyPress>& presses);

// The side panel's tabs.
void drawSceneTab(Studio& studio, SidePanelState& state);
// Brings the list up to date.
void listScene(const Studio& studio, SceneList& list);
void drawPartTree(Studio& studio, SceneList& list);
void drawMaterialTab(Studio& studio, MaterialList& list);
void drawLightsTab(Studio& studio);
void drawCameraTab(Studio& studio);
void drawRenderTab(Studio& studio);

// Menu items, for a popup that the caller has begun.
void drawShapeChoices(Studio& studio);
void drawLightChoices(Studio& studio);

// The sky seen from above, with the zenith in the middle and that azimuth at the top. Returns whether the sun was
// dragged.
bool sunDial(const char* label, SunAngles& sun, float topAzimuth, float radius);

// What lengths are dragged in proportion to.
[[nodiscard]] float typicalLength(Studio& studio);

}  // namespace raywalk
