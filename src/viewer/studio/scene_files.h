#pragma once

#include <atomic>

#include "viewer/studio/file_watcher.h"
#include "viewer/studio/importer.h"
#include "viewer/studio/render_job.h"
#include "viewer/studio/saving.h"
#include "viewer/studio/studio.h"
#include "viewer/viewer.h"
#include "viewer/worker.h"

namespace raywalk {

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

    // For the end of the session: with `keepsEdits`, unsaved ones go to a file, which standard error names.
    void close(bool keepsEdits);

private:
    void startLoad(const std::filesystem::path& file, bool reloads);
    bool finishLoad(double waitSeconds);
    void adopt();
    void startNewScene();
    void claimLeftEdits();
    bool save();
    bool requestClose();
    bool watch();
    bool autosave();

    Studio& studio_;
    const ViewerOptions& options_;
    FileWatcher sceneWatcher_;
    FileWatcher shaderWatcher_;
    std::filesystem::path watchedFile_;
    Autosave autosave_{options_.unsavedEditsFolders};
    std::optional<UnsavedCopy> restoring_;  // If that is what is being read.
    Importer importer_;
    RenderJob renderJob_{options_.engine};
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
