#pragma once

#include <filesystem>
#include <map>
#include <span>

#include "core/platform_files.h"
#include "core/stopwatch.h"

namespace raywalk {

// Notices saved files by looking at their names from time to time. Unlike the system's notifications, that works
// for editors that save by renaming, for files that do not exist yet, and on network drives.
class FileWatcher {
public:
    static constexpr double kPollSeconds = 0.2;

    // Files that were watched already keep their last known state, so a save during a reload is not missed.
    void watch(std::span<const std::filesystem::path> files);
    void alsoWatch(const std::filesystem::path& file);
    // Takes the files as they are now to be known.
    void acceptAll();
    void accept(const std::filesystem::path& file);

    // True once for each change, when the files have stopped changing. Looks only as often as kPollSeconds.
    [[nodiscard]] bool poll();

private:
    bool restamp();

    std::map<std::filesystem::path, FileStamp> stamps_;
    Stopwatch sinceLook_;
    double lookSeconds_ = 0;
    bool changing_ = false;
};

}  // namespace raywalk
