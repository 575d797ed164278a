#pragma once

#include <functional>
#include <future>

#include "viewer/studio/studio.h"

namespace raywalk {

inline constexpr auto kImageExtensions = std::to_array<std::string_view>(
    {".hdr", ".exr", ".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".tga", ".bmp", ".gif", ".ppm", ".ktx2"});

// Says what dropped files are for. An HDR image becomes the sky, and another a texture of the material under the
// cursor, if there is one. The first scene or model opens, unless it falls on the side panel; further models are added.
void takeDroppedFiles(Studio& studio, std::span<const std::filesystem::path> files,
                      std::optional<std::size_t> materialUnderCursor, bool onPanel);

// Reads the studio's imports on another thread, one at a time, and makes each an edit.
class Importer {
public:
    // Returns whether anything changed.
    bool update(Studio& studio);

private:
    std::future<std::function<void(Studio&)>> reading_;
    std::filesystem::path scene_;  // That it is read for.
};

}  // namespace raywalk
