#pragma once

#include <filesystem>
#include <memory>

#include "scene/history.h"

namespace raywalk {

// The open scene and its edits. Moving the camera is no edit, though the camera is saved where it stands.
class Document {
public:
    // Forgets the history.
    void replace(Scene scene, std::filesystem::path file, bool native);
    void markSaved(std::filesystem::path file);

    [[nodiscard]] bool isOpen() const { return !file_.empty(); }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] bool isNative() const { return native_; }
    [[nodiscard]] bool hasUnsavedEdits() const { return before_ || history_.state() != savedState_; }

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] Camera& camera() { return scene_.camera; }
    // The camera that the file has.
    [[nodiscard]] const Camera& homeCamera() const { return home_; }
    // Counts changes to all but the camera's place.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    // A copy for another thread, shared until the revision changes. Its camera may be out of date.
    [[nodiscard]] const std::shared_ptr<const Scene>& snapshot() const;

    // The scene, to be changed. All changes until endEdit() are one step of the history.
    [[nodiscard]] Scene& edit(std::string_view label);
    // The same for a step that is about the camera, which undoing then puts back.
    [[nodiscard]] Camera& editCamera(std::string_view label);
    void endEdit();
    void cancelEdit();
    [[nodiscard]] bool isEditing() const { return before_.has_value(); }

    bool undo();
    bool redo();
    [[nodiscard]] const History& history() const { return history_; }

private:
    void touch();

    Scene scene_;
    Camera home_;
    std::filesystem::path file_;
    bool native_ = false;
    History history_;
    std::uint64_t savedState_ = 0;
    std::optional<Scene> before_;  // Of the edit in progress.
    std::string label_;
    bool editsCamera_ = false;
    std::uint64_t revision_ = 0;
    mutable std::shared_ptr<const Scene> snapshot_;
};

}  // namespace raywalk
