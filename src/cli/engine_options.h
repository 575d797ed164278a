#pragma once

#include "cli/options.h"

namespace raywalk {

// Rays are counted only for --stats.
[[nodiscard]] inline EngineOptions engineOptionsOf(const Options& options) {
    EngineOptions engine = options.engine;
    engine.traversal =
        traversalFor(options.scene.settings.find(&RenderSettings::show).value_or(Show::Color), engine.traversal);
    engine.countRays = !options.stats.empty();
    return engine;
}

// For commands that run both back ends, whatever --backend says.
[[nodiscard]] inline EngineOptions withBackend(EngineOptions engine, Backend backend) {
    if (backend == Backend::Cpu) return {.backend = backend};
    engine.backend = backend;
    return engine;
}

[[nodiscard]] inline StopCriteria criteriaOf(const Options& options) {
    StopCriteria criteria = options.batch.criteria;
    criteria.sampleLimit = options.scene.settings.find(&RenderSettings::samples);
    return criteria;
}

}  // namespace raywalk
