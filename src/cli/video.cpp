#include "cli/video.h"

#include <random>

#include <fmt/core.h>

#include "cli/console.h"
#include "core/error.h"
#include "image/image_file.h"

namespace raywalk {

Video::Video(const std::filesystem::path& file, float framesPerSecond)
    : file_(file),
      partial_(file.parent_path() /
               fmt::format(".raywalk-{:08x}{}", std::random_device{}(), file.extension().string())) {
    std::vector<std::string> words{"ffmpeg", "-loglevel", "error", "-f", "image2pipe", "-codec:v", "ppm"};
    words.insert(words.end(), {"-framerate", fmt::format("{}", framesPerSecond), "-i", "pipe:0"});
    if (file.extension() != ".gif") {
        // Players expect 4:2:0 in BT.709, and that needs even sides.
        words.insert(words.end(), {"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709"});
        words.insert(words.end(), {"-pix_fmt", "yuv420p", "-colorspace", "bt709"});
    }
    words.push_back("file:" + partial_.string());  // The prefix keeps any name from being an option or an address.
    ffmpeg_.emplace(std::move(words));
}

Video::~Video() {
    ffmpeg_.reset();
    std::error_code ignored;
    std::filesystem::remove(partial_, ignored);
}

void Video::add(const Image8& picture, const std::filesystem::path& source) {
    if (size_ && picture.size != *size_) {
        throw InputError({source}, "has another size than the frames before it; delete the frames of the older render");
    }
    size_ = picture.size;
    ffmpeg_->write(encodeImage(picture, ImageFormat::Ppm));
}

void Video::finish() {
    ffmpeg_->finish();
    std::filesystem::rename(partial_, file_);
    printNote("wrote " + file_.string());
}

}  // namespace raywalk
