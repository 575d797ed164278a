#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/input_file.h"
#include "image/image_file.h"
#include "render/denoise/denoise.h"
#include "render/film_subset.h"

namespace raywalk {

enum class FilmKind { Shard, Checkpoint };

inline constexpr int kFilmFormat = 3;

// A shard or a checkpoint; docs/batch.md gives the format.
struct FilmHeader {
    FilmKind kind = FilmKind::Shard;
    std::string job;  // Equal for all the parts of one picture, and for nothing else.
    std::string backend;
    FilmSubset subset;
    AovSet aovs;
    RenderSettings settings;
    // How the picture is to be finished.
    bool writesLayers = false;
    Denoiser denoiser = Denoiser::Auto;
    std::optional<Camera> camera;            // For an EXR file's header.
    std::vector<std::string> truthChannels;  // Of a shard's ground truth, which follows its film.
    int format = kFilmFormat;                // Of a file that was read. See film_migration.h for the older ones.
};

// Only the pixels that the header covers are stored. `truth` is of the whole picture, and has the header's channels.
void writeFilmFile(const std::filesystem::path& file, const FilmHeader& header, const Film& film,
                   const ExrLayers& truth = {});

// Pixels go between the file and a film a piece at a time, so it may be of any size.
class FilmFile {
public:
    // Throws InputError if the file is no shard or checkpoint, is of a later format, or is damaged.
    explicit FilmFile(const std::filesystem::path& file);

    [[nodiscard]] const FilmHeader& header() const { return header_; }
    // The film covers the file's pixels. Layers that only one of the two has are left alone.
    void copyInto(Film& film);
    // Adds the shard's pixels to channels of the whole picture, which it makes if need be, and sets their texts.
    void copyTruthInto(ExrLayers& truth);

private:
    void readNext(std::uint64_t& offset, std::span<std::byte> into);

    std::filesystem::path file_;
    InputFile input_;  // Kept open, since a running render may put a newer checkpoint in its place.
    std::uintmax_t pixelsAt_ = 0;
    std::uintmax_t pixelBytes_ = 0;  // With the ground truth.
    FilmHeader header_;
};

}  // namespace raywalk
