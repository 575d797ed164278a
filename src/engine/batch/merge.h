#pragma once

#include "engine/callbacks.h"
#include "engine/output/picture.h"

namespace raywalk {

// The shards' headers say how their picture is finished, except where an option here is given.
struct MergeOptions {
    std::filesystem::path file;
    bool layers = false;
    std::optional<Denoiser> denoiser;
    std::filesystem::path sampleMap;
};

struct MergeResult {
    std::size_t checkpoints = 0;  // Among the files.
    int samples = 0;              // The most that a pixel has.
};

// Writes the picture that one run would have. A checkpoint may stand for a shard, or for the whole, and gives the
// picture so far: pixels with no sample yet are filled in from their neighbours. Throws InputError if a file is damaged
// or from another render, or if one of a set of finished shards is missing.
MergeResult mergeShards(std::span<const std::filesystem::path> shards, const MergeOptions& options,
                        const Log& log = {});

}  // namespace raywalk
