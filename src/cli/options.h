#pragma once

#include "engine/batch/animation.h"
#include "engine/batch/still.h"
#include "engine/compare/comparison.h"
#include "engine/engine.h"
#include "engine/truth/ground_truth.h"
#include "terminal/look.h"

namespace raywalk {

struct BatchFlags {
    StopCriteria criteria;  // Its sample limit is --spp, which criteriaOf() adds.
    bool writesShard = false;
    CheckpointOptions checkpoint;
    std::optional<FrameRange> frames;
    FilmMotion motion;
    std::filesystem::path video;
};

struct DiffFlags {
    GivenLimits limits;
    std::filesystem::path references;
    std::filesystem::path html;
};

// Everything that a command line can say. Each command reads the part that its table entry offers, and
// hands the engine its own kinds of options.
struct Options {
    std::vector<std::string> inputs;
    std::string sceneName;  // What {name} stands for, once optionsOfEachScene() has left one input.
    std::filesystem::path output;
    std::filesystem::path sampleMap;
    std::filesystem::path stats;
    std::vector<std::filesystem::path> newFolders;  // To make for the outputs, once their scene has loaded.
    bool layers = false;
    std::vector<Aov> aovs;
    Denoiser denoiser = Denoiser::Auto;
    bool json = false;
    bool quiet = false;
    std::optional<unsigned> threads;
    SceneOverrides scene;
    EngineOptions engine;
    BatchFlags batch;
    DiffFlags diff;
    std::optional<double> targetFps;
    TerminalStyle style = TerminalStyle::Auto;
    std::optional<ColorDepth> colors;
    bool once = false;
    std::optional<ivec2> pixel;
    int sample = 0;
    bool tune = false;
};

}  // namespace raywalk
