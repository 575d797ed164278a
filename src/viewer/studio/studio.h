#pragma once

#include <deque>

#include "core/stopwatch.h"
#include "engine/compare/comparison.h"
#include "engine/live/inspection.h"
#include "navigation/clip_player.h"
#include "navigation/navigator.h"
#include "navigation/path_player.h"
#include "scene/animation/camera_path.h"
#include "scene/graph/visibility.h"
#include "viewer/studio/autosave.h"
#include "viewer/studio/document.h"
#include "viewer/studio/render_order.h"
#include "viewer/studio/thumbnails.h"

namespace raywalk {

struct Selection {
    enum class Kind { Nothing, Object, Light, PathKey };
    Kind kind = Kind::Nothing;
    std::size_t index = 0;
    std::uint32_t entry = kNoNode;  // Of an object's PartTree.
    ItemId id = 0;                  // Of an object or a light. Studio fills it in, and makes `index` follow it.

    [[nodiscard]] bool isPathKey() const { return kind == Kind::PathKey; }
    [[nodiscard]] bool isObject() const { return kind == Kind::Object; }
    [[nodiscard]] bool isLight() const { return kind == Kind::Light; }
    explicit operator bool() const { return kind != Kind::Nothing; }
    bool operator==(const Selection& other) const {
        return kind == other.kind && index == other.index && entry == other.entry;
    }
};

enum class Tool { Move, Turn, Scale, Rays, Focus, Measure, Stand };
enum class SideTab { Scene, Material, Lights, Camera, Render };
enum class Comparison { Off, Wipe, HeatMap };
inline constexpr auto kComparisons = std::to_array<Named<Comparison>>({
    {Comparison::Off, "off", "Off"},
    {Comparison::Wipe, "wipe", "Wipe"},
    {Comparison::HeatMap, "heat_map", "Heat map"},
});

// How the scene is looked at. None of it is saved or undone.
struct ViewOptions {
    bool onCpu = false;
    Show show = Show::Color;
    Comparison comparison = Comparison::Off;
    float wipe = 0.5f;  // The fraction of the width that Vulkan draws.
    float targetFps = 30;
    bool upscales = true;
    bool denoises = true;
    bool reusesLight = true;
    Tool tool = Tool::Move;
    std::optional<SideTab> tab;
    bool overlay = true;
    bool lightMarkers = true;
    bool shadowRays = true;
    bool help = false;
    bool fullscreen = false;
    bool cropFrame = false;    // Shows just what a rendered picture would.
    bool besidePanel = false;  // The view's middle is that of what the side panel leaves.
    float panelUnits = 420;    // The side panel's width, on a screen of 96 dpi.
    int treeRows = 6;          // The most that the tree of objects shows at once.
    bool desktopDialogs = false;
    float stageWidth = 1;  // The fraction of the window's width that the side panel leaves.
};

// A ratio of sums that is renewed a few times a second, so that it can be read.
class Meter {
public:
    void add(double amount, double per);
    [[nodiscard]] double value() const { return value_; }

private:
    double amount_ = 0;
    double per_ = 0;
    double value_ = 0;
    Stopwatch age_;
};

struct Status {
    std::string device;  // The Vulkan device that traces.
    Statistics statistics;
    Size windowSize;
    Size pictureSize;
    int samples = 0;  // At the window's full size.
    int wantedSamples = 0;
    std::uint64_t pictures = 0;
    Meter frameSeconds;
    Meter raysPerSecond;
    std::optional<JudgedDiff> diff;
    bool idle = false;       // The picture is finished.
    bool asleep = false;     // So is the overlay, and nothing happens until the next input.
    bool stalled = false;    // On building or compiling.
    bool preparing = false;  // A shader for later is being compiled, which holds nothing up.
    std::string loading;     // What is being read, if anything.
    int deviceRebuilds = 0;
    std::optional<double> renderProgress;  // While a picture or a video is being rendered.
    std::optional<double> renderSecondsLeft;
    SharedPicture renderPicture;         // So far, or of the latest frame; perhaps shrunk.
    std::filesystem::path renderedFile;  // Once it is whole.
    std::string renderOutcome;
    std::vector<std::filesystem::path> recentFiles;
    std::vector<std::filesystem::path> shippedScenes;
};

struct Notices {
    struct Toast {
        std::string text;
        Stopwatch age;
    };

    std::string fileError;  // Errors and warnings stay until they are mended or dismissed.
    std::string shaderError;
    bool offersReload = false;           // A reload would drop unsaved edits.
    std::vector<UnsavedCopy> leftEdits;  // By earlier windows. They are offered one at a time, from the first.
    std::vector<std::string> warnings;
    std::deque<Toast> toasts;

    void say(std::string text);
    // Returns whether any notice was dropped.
    bool dropExpired();
};

// What would lose unsaved edits: quitting, opening `file`, or starting a new scene.
struct PendingClose {
    std::optional<std::filesystem::path> file;
    bool startsNewScene = false;
};

enum class Dialog { None, Open, SaveAs, UnsavedEdits, AddModel, ChooseSky, ChooseTexture, Render, ChooseOutput };

// A file to bring into the scene.
struct Import {
    enum class Kind { Model, Sky, Texture };

    Kind kind = Kind::Model;
    std::filesystem::path file;
    std::size_t material = 0;  // For a texture: the material that gets it, as the map of `role`.
    MapRole role = MapRole::Color;
};

// Requests that another part of the viewer carries out.
struct Requests {
    std::optional<PendingClose> pendingClose;
    bool discardEdits = false;  // For `pendingClose`.
    std::optional<std::filesystem::path> saveTo;
    std::deque<Import> imports;
    bool startRender = false;
    bool cancelRender = false;
    bool settleView = false;  // On a model that was just opened, once the window's size is known.
    bool reload = false;
    bool cancelLoad = false;
    bool reloadShaders = false;
    bool screenshot = false;
    bool redraw = false;
    bool close = false;
};

// A short, smooth move of the camera.
struct Glide {
    Camera from;
    Camera to;
    float done = 0;
};

// Where the right button was clicked.
struct ContextClick {
    vec2 position{0};
    std::optional<ProbeHit> surface;  // An object's, or the floor's.
    bool opensMenu = true;
};

// All that the panels, the keys and the gizmo work on. It knows nothing of Vulkan, and outlives a lost device.
class Studio {
public:
    Document document;
    Selection selection;
    std::vector<Selection> alsoSelected;   // Along with an object or a part.
    std::size_t material = 0;              // The one being edited.
    MapRole textureRole = MapRole::Color;  // What Dialog::ChooseTexture is for.
    std::vector<vec3> measured;            // Up to two points.
    RenderOrder renderOrder;
    ViewOptions view;
    std::optional<InspectedSample> inspected;
    Camera inspectedFrom;
    std::optional<Inspection> inspection;
    std::optional<std::uint32_t> markedRay;  // A RayRecord::id.
    std::optional<Glide> glide;
    ContextClick contextClick{.opensMenu = false};
    std::optional<Material> droppedMaterial;  // From a swatch, onto what lies under the cursor.
    Thumbnails thumbnails;
    PathPlayer player;
    float scrubbedSeconds = 0;
    std::optional<PathRecorder> recorder;
    std::size_t nextBookmark = 0;
    Dialog dialog = Dialog::None;
    Requests requests;
    Notices notices;
    Status status;

    [[nodiscard]] const Scene& scene() const { return document.scene(); }
    // The document's camera, with a window fitted to a picture of this shape.
    [[nodiscard]] Camera shownCamera(Size size) const;

    // Whether saving may go to the document's own file: a native scene that did not come with raywalk.
    [[nodiscard]] bool savesInPlace() const { return document.isNative() && !isShipped(document.file()); }
    [[nodiscard]] bool isShipped(const std::filesystem::path& file) const;

    // Of the picture that the render dialog would make.
    [[nodiscard]] Size outputSize() const { return renderOrder.size.value_or(scene().settings.size); }
    // Where a rendered picture lies in such a window, with ViewOptions::cropFrame: left, top, right and bottom, from 0
    // to 1.
    [[nodiscard]] vec4 cropRect(Size size) const;
    // What framing should fill.
    [[nodiscard]] Size stageSize() const;

    // The clip player, the navigator and the bounds follow the document's edits.
    [[nodiscard]] ClipPlayer& clips();
    [[nodiscard]] Navigator& navigator();
    [[nodiscard]] Aabb bounds();

    // What the markers of directional lights stand around. While lights are being edited, that is the middle of the
    // view.
    [[nodiscard]] Aabb markerBounds();

    // The scene as the timeline poses it.
    [[nodiscard]] Scene posed() { return posedScene(scene(), clips().clipTime()); }

    // Forgets all that concerned the last scene.
    void startAfresh();
    // Asks for the rays of a pixel of the window: of its first sample, or of its worst so far.
    void inspect(ivec2 pixel, bool worstSample = false);
    void stopInspecting();
    // `others` are selected along with an object or a part.
    void select(Selection chosen, std::span<const ObjectPart> others = {});
    // Adds it to the selection, or takes it out.
    void toggleSelected(ObjectPart part);
    [[nodiscard]] std::vector<ObjectPart> selectedParts() const;
    // Call after anything that may have removed what was selected, or moved it in its list.
    void dropStaleSelection();
    // For a scene that was read again, whose items all have new ids: selects what now has the same places.
    void selectSamePlaces();

private:
    void followDocument();
    [[nodiscard]] Selection withId(Selection chosen) const;

    Navigator navigator_;
    ClipPlayer clips_;
    Aabb bounds_;
    std::uint64_t followedRevision_ = 0;
};

// Where accumulation stops in the window.
[[nodiscard]] int restingSamples(const RenderSettings& settings);

}  // namespace raywalk
