#include "viewer/studio/autosave.h"

#include <algorithm>
#include <random>
#include <sstream>
#include <utility>

#include <fmt/core.h>

#include "core/error.h"
#include "core/files.h"
#include "core/platform.h"
#include "core/platform_paths.h"
#include "formats/assets/paths.h"
#include "formats/native/save.h"

namespace raywalk {
namespace {

constexpr double kAutosaveSeconds = 2;
constexpr std::size_t kMaxCopyStemBytes = 200;  // File systems allow 255 for the whole name.

std::filesystem::path originFileOf(std::filesystem::path copy) {
    return copy.replace_extension(".origin");
}

// Whether the scene is native, then its hash or 0, on one line. The rest is its path, which may hold any character.
std::string originText(const DocumentOrigin& origin) {
    return fmt::format("{:d} {}\n{}", origin.native, origin.hash.value_or(0), origin.file.string());
}

// A damaged file leaves the copy with no origin but its own name, so that its edits can still be restored.
DocumentOrigin originOfCopy(const std::filesystem::path& copy) {
    const std::string text = readRawFile(originFileOf(copy));
    DocumentOrigin origin{.file = text.substr(text.find('\n') + 1)};
    std::uint64_t hash = 0;
    if (!(std::istringstream(text) >> origin.native >> hash) || !isAbsolute(origin.file))
        return {.file = absolutePath(copy.filename())};
    if (hash != 0) origin.hash = hash;
    return origin;
}

void writePrivately(const std::filesystem::path& file, std::string_view content) {
    makePrivateFile(file);
    writeFile(file, content);
}

// What a copy holds.
struct CopiedEdits {
    // A native file keeps its own camera; any other would be saved with the view.
    explicit CopiedEdits(const Document& document)
        : opened(document.opened()),
          edited(document.isNative() ? document.storedScene() : document.scene()),
          origin{fileIdentity(document.file()), document.isNative(), document.fileHash()} {}

    LoadedScene opened;
    Scene edited;
    DocumentOrigin origin;
};

UnsavedCopy writeNewCopy(const CopiedEdits& edits, const std::filesystem::path& folder) {
    makePrivateFolder(folder);
    std::string stem = edits.origin.file.stem().string();
    std::size_t length = std::min(stem.size(), kMaxCopyStemBytes);
    while (length > 0 && (stem[length] & 0xc0) == 0x80) --length;  // Not within a letter.
    stem.resize(length);
    UnsavedCopy copy{folder / fmt::format("{}-{:08x}.json", stem, std::random_device{}()), edits.origin};
    try {
        writePrivately(originFileOf(copy.file), originText(copy.origin));
        copy.lock = std::make_shared<FileLock>(originFileOf(copy.file));
        writePrivately(copy.file, savedText(edits.opened, edits.edited, folder));
    } catch (const std::runtime_error&) {
        copy.remove();
        throw;
    }
    return copy;
}

// Over the `earlier` copy, if there is one and its folder still takes it.
UnsavedCopy writeUnsavedCopy(const CopiedEdits& edits, UnsavedCopy earlier,
                             const std::vector<std::filesystem::path>& folders) {
    std::exception_ptr failure;
    try {
        if (!earlier.file.empty() && fileExists(originFileOf(earlier.file))) {
            writePrivately(earlier.file, savedText(edits.opened, edits.edited, earlier.file.parent_path()));
            return earlier;
        }
    } catch (const std::runtime_error&) {
        failure = std::current_exception();
    }
    for (const std::filesystem::path& folder : folders) {
        try {
            UnsavedCopy copy = writeNewCopy(edits, folder);
            earlier.remove();
            return copy;
        } catch (const std::runtime_error&) {
            if (!failure) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
    return {};
}

}  // namespace

void UnsavedCopy::remove() const {
    if (file.empty()) return;
    std::error_code ignored;
    std::filesystem::remove(file, ignored);
    std::filesystem::remove(originFileOf(file), ignored);
}

std::vector<std::filesystem::path> unsavedEditsFolders() {
    if (stateFolder().empty()) return {userTemporaryFolder()};
    return {stateFolder() / "unsaved", userTemporaryFolder()};
}

std::vector<UnsavedCopy> claimLeftCopies(const std::vector<std::filesystem::path>& folders) {
    std::vector<UnsavedCopy> copies;
    std::error_code failure;
    for (const std::filesystem::path& folder : folders) {
        if (!isPrivateFolder(folder)) continue;  // Anyone could have put a scene there.
        for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
            const std::filesystem::path& file = entry->path();
            // A window that was killed before its first write ended leaves an empty file.
            if (file.extension() != ".json" || is_empty(file, failure) || failure) continue;
            auto lock = std::make_shared<FileLock>(originFileOf(file));
            if (lock->held()) copies.push_back({file, originOfCopy(file), std::move(lock)});
        }
    }
    std::ranges::sort(copies, std::greater{},
                      [&](const UnsavedCopy& copy) { return last_write_time(copy.file, failure); });
    return copies;
}

void Autosave::update(const Document& document) {
    if (writing_.valid()) {
        if (writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
        copy_ = writing_.get();
    }
    if (!document.hasUnsavedEdits() || document.file() != scene_) discard();
    scene_ = document.file();
    if (!document.hasUnsavedEdits() || document.revision() == revision_ || sinceWrite_.seconds() < kAutosaveSeconds)
        return;
    revision_ = document.revision();
    sinceWrite_ = {};
    writing_ = std::async(std::launch::async, writeUnsavedCopy, CopiedEdits(document), copy_, folders_);
}

void Autosave::adopt(UnsavedCopy copy, const Document& document) {
    discard();
    copy_ = std::move(copy);
    scene_ = document.file();
    revision_ = document.revision();
}

void Autosave::awaitWrite() {
    try {
        if (writing_.valid()) copy_ = writing_.get();
    } catch (const std::runtime_error&) {
        revision_ = 0;  // The write that failed is out of date.
    }
}

void Autosave::discard() {
    awaitWrite();
    std::exchange(copy_, {}).remove();
}

std::filesystem::path Autosave::rescue(const Document& document) {
    awaitWrite();
    if (document.file() != scene_) discard();
    return writeUnsavedCopy(CopiedEdits(document), std::exchange(copy_, {}), folders_).file;
}

}  // namespace raywalk
