#include "engine/output/report.h"

#include <json/value.h>

#include "core/files.h"
#include "engine/output/json_text.h"

namespace raywalk {

void writeStats(const std::filesystem::path& file, const SessionReport& report, double loadSeconds) {
    if (file.empty()) return;
    const Statistics& statistics = report.statistics;
    Json::Value root;
    root["backend"] = statistics.backend;
    root["device"] = statistics.device;
    root["traversal"] = statistics.traversal;
    root["scheduler"] = statistics.scheduler;
    root["longest_submit_ms"] = 1000 * statistics.longestSubmitSeconds;
    root["lane_use"] = statistics.laneUse ? Json::Value(*statistics.laneUse) : Json::Value();
    root["state_bytes_per_ray"] = statistics.stateBytes > 0 && statistics.rays.traced() > 0
                                      ? Json::Value(double(statistics.stateBytes) / double(statistics.rays.traced()))
                                      : Json::Value();
    root["samples"] = report.samples;
    root["bad_samples"] = statistics.badSamples;
    root["uploaded_bytes"] = statistics.uploadedBytes;

    Json::Value& seconds = root["seconds"];
    seconds["load"] = loadSeconds;
    seconds["build"] = statistics.buildSeconds;
    seconds["compile"] = statistics.compileSeconds;
    seconds["trace"] = statistics.traceSeconds;
    seconds["device"] = statistics.deviceSeconds;

    Json::Value& rays = root["rays"];
    rays["eye"] = statistics.rays.eye;
    rays["eye_hits"] = statistics.rays.eyeHits;
    rays["reflection"] = statistics.rays.reflection;
    rays["refraction"] = statistics.rays.refraction;
    rays["total_internal"] = statistics.rays.totalInternal;
    rays["shadow"] = statistics.rays.shadow;
    rays["diffuse"] = statistics.rays.diffuse;

    root["frames"] = report.frames.count();
    root["frame_ms"]["median"] = report.frames.percentileMs(50);
    root["frame_ms"]["p95"] = report.frames.percentileMs(95);
    root["motion_pixels"] = std::uint64_t(report.frames.medianPixels());
    root["camera"]["eye"] = jsonVector(report.camera.eye);
    root["camera"]["look_at"] = jsonVector(report.camera.lookAt);
    writeFile(file, jsonText(root));
}

}  // namespace raywalk
