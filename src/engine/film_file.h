#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "render/coverage.h"
#include "render/denoise/denoise.h"

namespace raywalk {

enum class FilmKind { Part, Checkpoint };

inline constexpr int kFilmFormat = 2;

// A part or a checkpoint; docs/batch.md gives the format.
struct FilmHeader {
    FilmKind kind = FilmKind::Part;
    std::string job;  // Equal for all the parts of one picture, and for nothing else.
    std::string backend;
    Coverage coverage;
    Layers layers;
    RenderSettings settings;
    // How the picture is to be finished.
    bool writesLayers = false;
    Denoiser denoiser = Denoiser::Auto;
    std::optional<Camera> camera;  // For an EXR file's header.
    int format = kFilmFormat;      // Of a file that was read. Each has its own digest of the job.
};

// Only the pixels that the header covers are stored.
void writeFilmFile(const std::filesystem::path& file, const FilmHeader& header, const Film& film);

class FilmFile {
public:
    // Throws InputError if the file is of another kind or a later format, or is damaged.
    FilmFile(const std::filesystem::path& file, FilmKind expected);

    [[nodiscard]] const FilmHeader& header() const { return header_; }
    // The film covers the file's pixels. Layers that only one of the two has are left alone.
    void copyInto(Film& film) const;

private:
    std::filesystem::path file_;
    std::string content_;
    std::size_t pixelsAt_ = 0;
    FilmHeader header_;
};

}  // namespace raywalk
