#pragma once

#include <atomic>

#include "viewer/studio/file_watcher.h"
#include "viewer/studio/studio.h"
#include "viewer/viewer.h"
#include "viewer/worker.h"

namespace raywalk {

// Writes the native format. Throws InputError rather than overwrite a file that is anything else.
void saveScene(Document& document, const std::filesystem::path& file);

// Saves under a new name, beside the scene or else in the temporary folder, when the viewer cannot go on.
std::filesystem::path rescueScene(Document& document);

// `wanted`, or the same with a number, so that it names no file that exists.
[[nodiscard]] std::filesystem::path unusedFileName(const std::filesystem::path& wanted);

// Opens, reloads and saves the studio's scene. Files are read on a worker, and a failure keeps the last good scene.
class SceneFiles {
public:
    // Starts reading options.scene. `wake` is called from the worker when update() has news.
    SceneFiles(Studio& studio, const ViewerOptions& options, std::function<void()> wake);
    ~SceneFiles();
    SceneFiles(const SceneFiles&) = delete;
    SceneFiles& operator=(const SceneFiles&) = delete;

    // Carries out the studio's requests, and says whether anything changed.
    // Throws InputError if the first scene is unreadable.
    bool update(double waitSeconds = 0);

private:
    void startLoad(const std::filesystem::path& file, bool reloads);
    bool finishLoad(double waitSeconds);
    void adopt();
    bool save();
    bool depart();
    bool watch();

    Studio& studio_;
    const ViewerOptions& options_;
    FileWatcher sceneWatcher_;
    FileWatcher shaderWatcher_;
    std::filesystem::path loadingFile_;
    bool reloading_ = false;
    std::uint64_t revisionAtStart_ = 0;
    Stopwatch sinceLoadStart_;
    std::atomic<bool> cancelled_ = false;
    std::mutex progressMutex_;
    std::vector<std::filesystem::path> filesRead_;
    LoadedScene loaded_;
    Worker worker_;
};

}  // namespace raywalk
