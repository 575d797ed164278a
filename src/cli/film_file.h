#pragma once

#include "cli/picture.h"

namespace raywalk {

enum class FilmKind { Part, Checkpoint };

// A part or a checkpoint; docs/batch.md gives the format.
struct FilmHeader {
    FilmKind kind = FilmKind::Part;
    std::string job;  // Equal for all the parts of one picture, and for nothing else.
    std::string backend;
    Coverage coverage;
    Layers layers;
    RenderSettings settings;
};

// A digest of the scene, the files that it read, and every flag that changes the samples. It does not depend on where
// the scene's folder is, or on which part is asked for.
[[nodiscard]] std::string jobDigest(const LoadedScene& loaded, const std::filesystem::path& sceneFile,
                                    const Options& options);

// Only the pixels that the header covers are stored.
void writeFilmFile(const std::filesystem::path& file, const FilmHeader& header, const Film& film);

class FilmFile {
public:
    // Throws InputError if the file is of another kind or version, or is damaged.
    FilmFile(const std::filesystem::path& file, FilmKind expected);

    [[nodiscard]] const FilmHeader& header() const { return header_; }
    // The film is empty, or holds other parts of the same job.
    void copyInto(Film& film) const;

private:
    std::filesystem::path file_;
    std::string content_;
    std::size_t pixelsAt_ = 0;
    FilmHeader header_;
};

}  // namespace raywalk
