#include "viewer/studio/file_watcher.h"

#include <algorithm>
#include <utility>

namespace raywalk {

void FileWatcher::watch(std::span<const std::filesystem::path> files) {
    auto known = std::exchange(stamps_, {});
    for (const auto& file : files) {
        stamps_.insert(known.extract(file));
        alsoWatch(file);
    }
}

void FileWatcher::alsoWatch(const std::filesystem::path& file) {
    if (!stamps_.contains(file)) accept(file);
}

void FileWatcher::acceptAll() {
    restamp();
    changing_ = false;
}

void FileWatcher::accept(const std::filesystem::path& file) {
    stamps_[file] = stampOf(file);
}

bool FileWatcher::restamp() {
    bool changed = false;
    for (auto& [file, stamp] : stamps_) {
        const FileStamp now = stampOf(file);
        changed = changed || now != stamp;
        stamp = now;
    }
    return changed;
}

bool FileWatcher::poll() {
    // Thousands of files, or a slow drive, are looked at less often.
    if (sinceLook_.seconds() < std::clamp(20 * lookSeconds_, 0.9 * kPollSeconds, 2.0)) return false;
    const Stopwatch looking;
    const bool changed = restamp();
    lookSeconds_ = looking.seconds();
    sinceLook_ = {};
    return std::exchange(changing_, changed) && !changed;
}

}  // namespace raywalk
