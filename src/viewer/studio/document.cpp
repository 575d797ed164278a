#include "viewer/studio/document.h"

#include <utility>

namespace raywalk {

void Document::replace(Scene scene, std::filesystem::path file, bool native) {
    scene_ = std::move(scene);
    home_ = scene_.camera;
    file_ = std::move(file);
    native_ = native;
    history_ = {};
    savedState_ = history_.state();
    before_.reset();
    touch();
}

void Document::markSaved(std::filesystem::path file) {
    endEdit();
    file_ = std::move(file);
    native_ = true;
    home_ = scene_.camera;
    savedState_ = history_.state();
}

const std::shared_ptr<const Scene>& Document::snapshot() const {
    if (!snapshot_) snapshot_ = std::make_shared<const Scene>(scene_);
    return snapshot_;
}

Scene& Document::edit(std::string_view label) {
    if (!before_) {
        before_ = scene_;
        label_ = label;
        editsCamera_ = false;
    }
    touch();
    return scene_;
}

Camera& Document::editCamera(std::string_view label) {
    Scene& scene = edit(label);
    editsCamera_ = true;
    return scene.camera;
}

void Document::endEdit() {
    if (!before_) return;
    Scene before = *std::exchange(before_, std::nullopt);
    if (!editsCamera_) before.camera = scene_.camera;
    if (before != scene_) history_.record(label_, std::move(before), scene_);
}

void Document::cancelEdit() {
    if (!before_) return;
    if (!editsCamera_) before_->camera = scene_.camera;
    scene_ = *std::exchange(before_, std::nullopt);
    touch();
}

bool Document::undo() {
    endEdit();
    const bool done = history_.undo(scene_);
    if (done) touch();
    return done;
}

bool Document::redo() {
    endEdit();
    const bool done = history_.redo(scene_);
    if (done) touch();
    return done;
}

void Document::touch() {
    ++revision_;
    snapshot_.reset();
}

}  // namespace raywalk
