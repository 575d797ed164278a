#include "engine/video.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"
#include "engine/finishing.h"
#include "image/image_file.h"

namespace raywalk {

namespace {

// Players of the containers that carry colour tags expect 4:2:0 in BT.709, which needs even sides. The others are
// read as BT.601 or as RGB, and for those ffmpeg's own choice is right.
std::vector<std::string> colorOptions(const std::string& extension, bool withAlpha) {
    constexpr std::array kTagged{".mp4", ".m4v", ".mov", ".mkv", ".webm", ".ts", ".m2ts", ".mpg", ".mpeg"};
    // A palette for each frame, since one for all would hold every frame in memory.
    if (extension == ".gif") return {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"};
    if (extension == ".apng") return {};
    const std::string padding = "pad=ceil(iw/2)*2:ceil(ih/2)*2";
    if (std::ranges::count(kTagged, extension) == 0) return {"-vf", padding, "-pix_fmt", "yuv420p"};
    const char* format = !withAlpha ? "yuv420p" : extension == ".mov" ? "yuva444p10le" : "yuva420p";
    std::vector<std::string> words{
        "-vf",
        padding + fmt::format("{},scale=out_color_matrix=bt709:out_range=tv,format={},"
                              "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1",
                              withAlpha ? ":color=black@0" : "", format),
        "-colorspace",
        "bt709",
        "-color_primaries",
        "bt709",
        "-color_trc",
        "iec61966-2-1",
        "-color_range",
        "tv"};
    if (withAlpha) words.insert(words.end(), {"-codec:v", extension == ".mov" ? "prores_ks" : "libvpx-vp9"});
    return words;
}

std::vector<std::string> ffmpegCommand(const std::filesystem::path& file, float framesPerSecond, bool withAlpha) {
    std::vector<std::string> words{"ffmpeg",     "-loglevel", "level+error",
                                   "-xerror",    "-y",        "-f",
                                   "image2pipe", "-codec:v",  withAlpha ? "png" : "ppm"};
    words.insert(words.end(), {"-framerate", fmt::format("{}", framesPerSecond), "-i", "pipe:0"});
    std::ranges::move(colorOptions(lowerCase(file.extension().string()), withAlpha), std::back_inserter(words));
    words.push_back("file:" + file.string());  // The prefix keeps any name from being an option or an address.
    return words;
}

}  // namespace

bool videoHoldsAlpha(const std::filesystem::path& file) {
    return std::ranges::count(std::array{".webm", ".mov", ".apng", ".gif"}, lowerCase(file.extension().string())) > 0;
}

Video::Video(const std::filesystem::path& file, float framesPerSecond, bool hasAlpha)
    : file_(file),
      hasAlpha_(hasAlpha),
      replacement_(file),
      ffmpeg_(ffmpegCommand(replacement_.temporaryFile(), framesPerSecond, hasAlpha && videoHoldsAlpha(file))) {}

void Video::add(const Image8& picture, const std::filesystem::path& source) {
    if (size_ && picture.size != *size_) {
        throw InputError({source}, "has another size than the frames before it; delete the frames of the older render");
    }
    size_ = picture.size;
    const ImageFormat format = hasAlpha_ && videoHoldsAlpha(file_) ? ImageFormat::Png : ImageFormat::Ppm;
    if (!ffmpeg_.write(encodeLdr(picture, hasAlpha_, format, {}))) {
        awaitEncoder();
        throw DeviceError(located({file_}, "cannot be written: ffmpeg stopped reading"));
    }
}

// ffmpeg 5 exits with 0 even if the disk was full, so its log counts too. Encoders write other lines there.
void Video::awaitEncoder() {
    const auto [succeeded, log] = ffmpeg_.finish();
    std::string cause = "ffmpeg failed";
    std::size_t first = std::min(log.find("[error] "), log.find("[fatal] "));
    if (first == std::string::npos && succeeded) return;
    if (first != std::string::npos) {
        first = log.find(' ', first) + 1;
        cause += ": " + log.substr(first, log.find('\n', first) - first);
    }
    throw DeviceError(located({file_}, "cannot be written: " + cause));
}

void Video::finish() {
    awaitEncoder();
    replacement_.commit();
}

}  // namespace raywalk
