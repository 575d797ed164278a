#include "engine/batch/video.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"
#include "engine/output/finishing.h"
#include "image/image_file.h"

namespace raywalk {

namespace {

// Playlists such as .m3u8 are left out: their segments could not be put in place along with them.
constexpr std::array kVideoExtensions{".mp4",  ".m4v",  ".mov",  ".mkv", ".webm",  ".gif",  ".apng", ".webp",
                                      ".avif", ".avi",  ".ogv",  ".ogg", ".ts",    ".m2ts", ".mts",  ".mpg",
                                      ".mpeg", ".m1v",  ".m2v",  ".vob", ".flv",   ".f4v",  ".swf",  ".wmv",
                                      ".asf",  ".3gp",  ".3g2",  ".mxf", ".dv",    ".nut",  ".ivf",  ".h264",
                                      ".264",  ".hevc", ".h265", ".265", ".mjpeg", ".mjpg", ".y4m",  ".yuv"};

// A GIF counts in hundredths of a second, and players show a frame of less than two for ten.
constexpr float kMaxGifFramesPerSecond = 50;

std::string videoExtension(const std::filesystem::path& file) {
    return lowerCase(file.extension().string());
}

// 4:2:0 needs even sides. An odd one gets its last row or column again, which shows less than a line of any one colour.
Image8 withEvenSides(const Image8& picture) {
    const Size size = picture.size;
    Image8 even({size.width + size.width % 2, size.height + size.height % 2});
    for (int y = 0; y < even.size.height; ++y) {
        const Rgba8* row = &picture.at(0, std::min(y, size.height - 1));
        std::copy_n(row, size.width, &even.at(0, y));
        even.at(even.size.width - 1, y) = row[size.width - 1];
    }
    return even;
}

// Players of the containers that carry colour tags expect 4:2:0 in BT.709. The others are read as BT.601 or as RGB, and
// for those ffmpeg's own choice is right.
std::vector<std::string> colorOptions(const std::string& extension, float framesPerSecond, bool withAlpha) {
    constexpr std::array kTagged{".mp4", ".m4v", ".mov", ".mkv", ".webm", ".ts", ".m2ts", ".mpg", ".mpeg"};
    if (extension == ".gif") {
        const std::string rate =
            framesPerSecond > kMaxGifFramesPerSecond ? fmt::format("fps={},", kMaxGifFramesPerSecond) : "";
        // A palette for each frame, since one for all would hold every frame in memory.
        return {"-vf", rate + "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"};
    }
    if (extension == ".apng") return {};
    if (std::ranges::count(kTagged, extension) == 0) return {"-pix_fmt", "yuv420p"};
    const char* format = !withAlpha ? "yuv420p" : extension == ".mov" ? "yuva444p10le" : "yuva420p";
    std::vector<std::string> words{
        "-vf",
        fmt::format("scale=out_color_matrix=bt709:out_range=tv,format={},"
                    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1",
                    format),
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
    const std::string extension = videoExtension(file);
    std::ranges::move(colorOptions(extension, framesPerSecond, withAlpha), std::back_inserter(words));
    // With the index first, a browser starts to play before it has the whole file.
    if (extension == ".mp4" || extension == ".m4v" || extension == ".mov")
        words.insert(words.end(), {"-movflags", "+faststart"});
    words.push_back("file:" + file.string());  // The prefix keeps any name from being an option or an address.
    return words;
}

}  // namespace

void checkVideoFormat(const std::filesystem::path& file) {
    if (std::ranges::count(kVideoExtensions, videoExtension(file)) > 0) return;
    throw InputError(
        {file}, "has no extension of a video in one file; expected one such as .mp4, .mov, .mkv, .webm, .gif or .apng");
}

bool videoHoldsAlpha(const std::filesystem::path& file) {
    return std::ranges::count(std::array{".webm", ".mov", ".apng", ".gif"}, videoExtension(file)) > 0;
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
    const std::string extension = videoExtension(file_);
    const bool pads =
        (picture.size.width % 2 != 0 || picture.size.height % 2 != 0) && extension != ".gif" && extension != ".apng";
    if (!ffmpeg_.write(pads ? encodeLdr(withEvenSides(picture), hasAlpha_, format, {})
                            : encodeLdr(picture, hasAlpha_, format, {}))) {
        awaitEncoder();
        throw DeviceError(located({file_}, "cannot be written: ffmpeg stopped reading"));
    }
}

// ffmpeg 5 exits with 0 even if the disk was full, so its log counts too. Encoders write other lines there.
void Video::awaitEncoder() {
    const auto [exitStatus, log] = ffmpeg_.finish();
    std::string cause = "ffmpeg failed";
    std::size_t first = std::min(log.find("[error] "), log.find("[fatal] "));
    if (first == std::string::npos && exitStatus == 0) return;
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
