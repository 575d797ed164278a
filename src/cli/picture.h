#pragma once

#include "cli/options.h"
#include "image/image_file.h"

namespace raywalk {

// Fails now, not after hours of rendering, if the file could not be written or would replace an input.
// Does nothing if `file` is empty.
void checkWritable(const std::filesystem::path& file, std::span<const std::filesystem::path> inputs = {});

// The same for --output, --sample-map and --layers, and that their formats are known.
void checkPictureOutputs(const Options& options, std::span<const std::filesystem::path> inputs);

// Refuses two options that would write the same file.
void checkOutputsDiffer(const Options& options);

// With the layers that denoising needs, and the AOVs if they are wanted for themselves.
[[nodiscard]] FrameParams paramsOf(const Scene& scene, bool wantsAovs = false);

// A film, and how to make a picture of it.
struct Exposure {
    Film film;
    RenderSettings settings;
};

[[nodiscard]] Image8 levelsOf(const Exposure& exposure, Denoiser denoiser = Denoiser::Auto);

// Light goes through the sRGB curve.
[[nodiscard]] Image8 readLevels(const std::filesystem::path& file);

// Whether it has the extension of a picture that raywalk writes.
[[nodiscard]] bool namesPicture(const std::filesystem::path& file);

// EXR and HDR files get the light after exposure, with no tone map.
void writePicture(const std::filesystem::path& file, const Exposure& exposure, const Options& options,
                  std::string_view comment = {});

// White is the most that any pixel took; EXR and HDR files get the counts themselves. Does nothing if `file` is empty.
void writeSampleMap(const std::filesystem::path& file, const Film& film, const RenderSettings& settings,
                    const Coverage& coverage);

[[nodiscard]] int maxSamples(const Film& film);

}  // namespace raywalk
