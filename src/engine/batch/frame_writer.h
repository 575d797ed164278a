#pragma once

#include <deque>
#include <future>

#include "core/stopwatch.h"
#include "engine/batch/animation.h"
#include "engine/batch/video.h"
#include "engine/output/finishing.h"

namespace raywalk {

// Encodes an animation's frames on other threads while the next are traced. Files are written, and frames reported, in
// order and on the caller's thread.
class FrameWriter {
public:
    FrameWriter(const std::filesystem::path& video, float framesPerSecond, bool hasAlpha,
                const AnimationProgress& progress);

    // add() and keep() wait if the encoders are too far behind. `output.file` may be empty.
    void add(int frame, const PictureOutput& output, TakenPicture picture, std::string comment);
    void keep(int frame, const std::filesystem::path& file);

    void writeThoseEncoded();
    // After a stop, that is only the oldest; the others were traced in the time that it took to encode.
    void writeAll();
    [[nodiscard]] int written() const { return written_; }
    void finishVideo();

private:
    struct Encoded {
        std::string file;
        Image8 forVideo;
    };

    struct Pending {
        FrameReport report;
        std::shared_future<std::string> content;
    };

    void start(FrameReport report, std::size_t maxPending, std::function<Encoded()> encode);
    void writeOldest();

    const AnimationProgress& progress_;
    std::optional<Video> video_;
    std::deque<Pending> pending_;  // After the video, so that their threads end before it does.
    Stopwatch sinceWritten_;
    int written_ = 0;
    bool stopped_ = false;
};

}  // namespace raywalk
