#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "formats/loaded_scene.h"
#include "viewer/studio/history.h"

namespace raywalk {

// Does to `target` what turned `from` into `to`, but for their places.
void followLens(Camera& target, const Camera& from, Camera to);

// The file that a document's edits are of, as it was when they were made.
struct DocumentOrigin {
    std::filesystem::path file;
    bool native = false;
    std::optional<std::uint64_t> hash;
};

// The open scene and its edits. Moving the view is no edit: the file's own camera changes only by editCamera().
class Document {
public:
    // Forgets the history. The document before is kept until markShown().
    void replace(LoadedScene loaded, std::filesystem::path file);
    // replace() for a scene that holds edits of that file which were never saved.
    void replaceByUnsaved(LoadedScene loaded, const DocumentOrigin& origin);
    // `text` is what the file now holds.
    void markSaved(std::filesystem::path file, std::string_view text);

    // The scene as it stands has given a picture.
    void markShown();
    // Goes back to the last scene that did: edits since can be redone. False if that is the present one, or none.
    bool returnToShown();

    [[nodiscard]] bool isOpen() const { return !file_.empty(); }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] bool isNative() const { return native_; }
    [[nodiscard]] bool hasUnsavedEdits() const { return before_ || history_.state() != savedState_; }
    // The scene before any edit, and where its parts came from.
    [[nodiscard]] const LoadedScene& opened() const { return opened_; }
    // Its own file, and all that opening it read.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;
    // Of the native file, as it was last read or written.
    [[nodiscard]] std::optional<std::uint64_t> fileHash() const { return fileHash_; }

    // Its camera is the view.
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] Camera& camera() { return scene_.camera; }
    // The camera that the file has, or will have once it is saved.
    [[nodiscard]] const Camera& homeCamera() const { return home_; }
    // The scene as it is saved, with homeCamera().
    [[nodiscard]] Scene storedScene() const;

    // Counts changes to all but the camera's place.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    // A copy for another thread, shared until the revision changes. Its camera may be out of date.
    [[nodiscard]] const std::shared_ptr<const Scene>& snapshot() const;

    // The scene, to be changed. All changes until endEdit() are one step of the history.
    [[nodiscard]] Scene& edit(std::string_view label);
    // Sets the view, and stores what that changes of it: its place, its projection or its lens. With `whole`, all of
    // it.
    void editCamera(std::string_view label, const Camera& camera, bool whole = false);
    void endEdit();
    void cancelEdit();
    [[nodiscard]] bool isEditing() const { return before_.has_value(); }

    bool undo();
    bool redo();
    [[nodiscard]] const History& history() const { return history_; }

private:
    void restore(Scene stored);
    void touch();

    LoadedScene opened_;
    Scene scene_;
    Camera home_;
    std::filesystem::path file_;
    bool native_ = false;
    std::optional<std::uint64_t> fileHash_;
    History history_;
    std::optional<std::uint64_t> savedState_ = 0;  // None if no state of the history is the file's.
    std::optional<Scene> before_;                  // Of the edit in progress, as stored.
    std::string label_;
    std::optional<std::uint64_t> shownState_;
    std::shared_ptr<Document> lastShown_;  // Until this one has been.
    std::uint64_t revision_ = 0;
    mutable std::shared_ptr<const Scene> snapshot_;
};

}  // namespace raywalk
