#pragma once

#include <filesystem>
#include <future>

#include "core/stopwatch.h"
#include "viewer/studio/document.h"

namespace raywalk {

// Writes the native format. A new file gets the view as its camera. Throws InputError rather than overwrite a file
// that is no native scene, or the document's own after another program has changed it.
void saveScene(Document& document, const std::filesystem::path& file);

// `wanted`, or the same with a number, so that it names no file that exists.
[[nodiscard]] std::filesystem::path unusedFileName(const std::filesystem::path& wanted);

// Keeps a copy of a document's unsaved edits beside its file, or else in the temporary folder.
class Autosave {
public:
    // What a run that was killed left beside that scene; empty if there is none.
    [[nodiscard]] static std::filesystem::path leftFor(const std::filesystem::path& scene);

    // Writes on another thread, soon after each edit. Throws what a write threw.
    void update(const Document& document);
    // Removes the copy: the edits are saved, or the user has let them go.
    void discard();
    // Saves the edits under a name of their own, for when the window cannot go on, and returns it.
    std::filesystem::path rescue(const Document& document);

private:
    std::filesystem::path scene_;
    std::filesystem::path file_;
    std::uint64_t revision_ = 0;
    Stopwatch sinceWrite_;
    std::future<std::filesystem::path> writing_;
};

}  // namespace raywalk
