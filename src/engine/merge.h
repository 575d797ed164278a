#pragma once

#include "engine/callbacks.h"
#include "engine/picture.h"

namespace raywalk {

// The parts say how their picture is finished, unless these do.
struct MergeOptions {
    std::filesystem::path file;
    bool layers = false;
    std::optional<Denoiser> denoiser;
    std::filesystem::path sampleMap;
};

// Writes the picture that one run would have. Throws InputError if a part is missing, damaged or from another render.
void mergeParts(std::span<const std::filesystem::path> parts, const MergeOptions& options, const Log& log = {});

}  // namespace raywalk
