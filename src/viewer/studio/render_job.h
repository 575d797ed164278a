#pragma once

#include <atomic>
#include <future>

#include "engine/engine.h"
#include "viewer/studio/studio.h"

namespace raywalk {

// Carries out the studio's RenderOrder on another thread, with a renderer of its own. It stores the scene and opens
// that file, as the order's command would.
class RenderJob {
public:
    explicit RenderJob(EngineOptions engine) : engine_(std::move(engine)) {}
    ~RenderJob() { cancelled_ = true; }
    RenderJob(const RenderJob&) = delete;
    RenderJob& operator=(const RenderJob&) = delete;

    // Returns whether anything changed.
    bool update(Studio& studio);

private:
    void start(Studio& studio);
    // renderStill() and renderFrames() return what to tell the user.
    std::string renderStill(const RenderOrder& order, const EngineOptions& engine);
    std::string renderFrames(const RenderOrder& order, const EngineOptions& engine);

    EngineOptions engine_;
    std::atomic<bool> cancelled_ = false;
    std::atomic<double> progress_ = 0;
    std::vector<std::string> warnings_;  // The job's, until it has ended.
    std::future<std::string> outcome_;   // Last, so that the job ends before what it uses.
};

}  // namespace raywalk
