#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/batch/film_file.h"

// All that parts and checkpoints of formats 1 and 2 need. Their pixels lie as today's do, but their "job" is a digest
// of text that raywalk no longer writes, so it can be compared only with another of the same format.
namespace raywalk {

// The checksum of format 1: 64-bit FNV-1a.
class FormatOneChecksum {
public:
    void add(std::string_view bytes);
    [[nodiscard]] std::string digest() const;

private:
    std::uint64_t hash_ = 0xcbf29ce484222325;
};

// Fills in what the header of format 1 does not state.
void completeFormatOneHeader(FilmHeader& header);

// Format 2 has one grey transparency in x, and the openness beside it in y.
void migrateTransparency(Film& film, std::span<const PixelId> pixels);
// Older formats have only the first hit's albedo and normal for the denoiser.
void migrateVisibleSurface(Film& film, std::span<const PixelId> pixels);

// Whether two headers, of which at least one is old, state the same settings.
[[nodiscard]] bool sameSettingsAcrossFormats(RenderSettings first, RenderSettings second);

// Whether the header of an old checkpoint fits that frame. Exposure and tone map may differ.
[[nodiscard]] bool oldHeaderFits(const FilmHeader& saved, const FrameParams& frame);

// Whether the film of such a checkpoint shows what the renderer draws for that frame. It traces some of the pixels
// again, in a frame of its own.
[[nodiscard]] bool replayAgrees(Renderer& renderer, const FrameParams& frame, const Film& saved);

// Formats 1 and 2 were written before glass focused light and patterns were filtered.
[[nodiscard]] Scene asOlderReleasesDrewIt(Scene scene);

}  // namespace raywalk
