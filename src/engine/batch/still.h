#pragma once

#include "engine/render.h"
#include "engine/scene.h"

namespace raywalk {

struct CheckpointOptions {
    std::filesystem::path file;  // None if empty. It is removed once the picture is done.
    double everySeconds = 60;
    bool resume = false;  // Go on from the file if it exists, which is otherwise refused.
};

struct StillOptions {
    StopCriteria criteria;
    PictureOutput output;
    bool writesShard = false;  // output.file gets the shard's film, for mergeShards(), and not a picture.
    CheckpointOptions checkpoint;
};

struct StillResult {
    Ending ending = Ending::Done;  // After a stop, the picture so far is written, but no shard.
    int samples = 0;               // The most that a pixel took.
    bool adaptive = false;         // Others may have taken fewer.
    bool resumable = false;        // A checkpoint holds the work so far.
    std::filesystem::path file;    // What was written. After a stop, that is never an older, finished picture's file.
};

// One picture or shard, rendered to a file.
class StillRender {
public:
    // Checks the outputs and reads the checkpoint, so that InputError comes before any device is opened.
    StillRender(const OpenedScene& opened, StillOptions options, Log log = {});

    // On a renderer that has the scene. `spentSeconds` of the time limit have gone already. Throws InputError if a
    // checkpoint of an older format, which only tracing can check, is another scene's.
    StillResult run(Renderer& renderer, const Progress& progress = {}, double spentSeconds = 0) const;

    // With the exposure that was metered, if any.
    [[nodiscard]] const RenderSettings& settings() const { return params_.settings; }

private:
    void resume();
    // Makes the renderer and the frame draw what the checkpoint holds.
    void matchResumedFilm(Renderer& renderer, FrameParams& params) const;

    StillOptions options_;
    Log log_;
    Scene scene_;
    FrameParams params_;
    std::string job_;  // The digest that shards and checkpoints carry.
    std::optional<Film> resumed_;
    bool resumesOldFormat_ = false;
    bool resumesOldDrawing_ = false;  // The checkpoint is of this format, but goes on from an older one.
};

}  // namespace raywalk
