#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "core/math.h"
#include "core/named.h"
#include "engine/batch/animation.h"

namespace raywalk {

enum class RenderKind { Still, Turntable, Path, Animation };

inline constexpr auto kRenderKinds = std::to_array<Named<RenderKind>>({
    {RenderKind::Still, "still", "Still"},
    {RenderKind::Turntable, "turntable", "Turntable"},
    {RenderKind::Path, "path", "Path"},
    {RenderKind::Animation, "animation", "Animation"},
});

enum class Quality { Window, Draft, Good, Best };

struct QualityRow : Named<Quality> {
    int pathSamples;  // Denoised; 0 for the scene's own settings.
};

inline constexpr auto kQualities = std::to_array<QualityRow>({
    {{Quality::Window, "window", "As in the window"}, 0},
    {{Quality::Draft, "draft", "Draft: 16 paths a pixel"}, 16},
    {{Quality::Good, "good", "Good: 128 paths a pixel"}, 128},
    {{Quality::Best, "best", "Best: 1024 paths a pixel"}, 1024},
});

// What the render dialog asks for. None of it is an edit of the scene.
struct RenderOrder {
    RenderKind kind = RenderKind::Still;
    Quality quality = Quality::Window;
    float framesPerSecond = 30;
    float turntableSeconds = 4;
    Turn turn = Turn::Model;
    int repeats = 1;                   // Of an animation.
    std::optional<FrameRange> frames;  // Of a path or an animation; otherwise all.
    std::optional<Size> size;          // Otherwise the scene's.
    std::string output;                // As it was typed.
    std::filesystem::path typedIn;     // The folder that a name is relative to while it is being typed.
    std::filesystem::path sceneFile;   // Where the scene is stored as it stands, for the command to name.

    [[nodiscard]] std::filesystem::path outputFile() const;
    // Sets sceneFile to OUTPUT.render.json. That gets a number if it is one of the open scene's `inputs`, or holds
    // anything but an earlier render's scene, untouched.
    void chooseSceneFile(std::span<const std::filesystem::path> inputs);
    // Writes sceneFile: the native text, under a comment by which chooseSceneFile() knows it.
    void storeScene(std::string_view text) const;
    [[nodiscard]] bool makesVideo() const;
    [[nodiscard]] FilmMotion motion() const;
    // The command line that does the same.
    [[nodiscard]] std::string command(bool onCpu) const;
};

}  // namespace raywalk
