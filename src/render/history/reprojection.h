#pragma once

#include <optional>
#include <utility>

#include "render/history/passes.h"
#include "render/renderer.h"

namespace raywalk {

// Without an earlier frame, it finds nothing.
[[nodiscard]] shader::Reprojection reprojectionOf(const FrameParams& now, const std::optional<FrameParams>& before);

// What a series of frames leaves behind: two sets of images, which take turns as that of the frame in progress and that
// of the last one that was finished.
template <typename Notes>
class Turns {
public:
    // Which of the two sets, as 0 or 1.
    [[nodiscard]] int now() const { return now_; }
    [[nodiscard]] int before() const { return 1 - now_; }
    [[nodiscard]] const std::optional<Notes>& notesBefore() const { return notesBefore_; }
    [[nodiscard]] bool isFinished() const { return notesNow_.has_value(); }

    void finish(const Notes& notes) { notesNow_ = notes; }
    void startFrame() {
        if (!notesNow_) return;
        notesBefore_ = std::exchange(notesNow_, std::nullopt);
        now_ = 1 - now_;
    }
    void forget() { notesNow_ = notesBefore_ = std::nullopt; }

private:
    int now_ = 0;
    std::optional<Notes> notesNow_;
    std::optional<Notes> notesBefore_;
};

}  // namespace raywalk
