#pragma once

#include <map>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "formats/loaded_scene.h"
#include "library/arguments.h"
#include "library/fork_safe_mutex.h"
#include "library/material_slots.h"
#include "library/materials.h"
#include "library/model_files.h"
#include "scene/animation/posing.h"
#include "scene/graph/tree.h"

namespace raywalk::api {

// A scene, and the ids of its nodes.
//
// Closing the gap that a node leaves takes a pass over the scene, so removed nodes stay in the list until something
// needs the whole scene, or until enough work has been asked for to pay for that pass.
struct SceneContent {
    struct Ids {
        std::uint32_t own = 0;  // 0 until it is asked for, as is the next.
        std::uint32_t firstPart = 0;
    };
    struct Numbering {
        std::vector<Ids> objects;
        std::uint32_t lastId = 0;
    };

    LoadedScene loaded;
    // The scene that the camera frames, at any picture's size, until the caller touches the camera.
    std::optional<raywalk::Scene> framed;
    library::MaterialSlots materials;
    library::ModelFiles models;
    glm::dvec3 origin{0};  // See Scene::origin().

    // Gives a node its id when it is first asked for, so the nodes of a file count from 1.
    [[nodiscard]] std::uint32_t idOf(std::size_t index);
    // For each node; 0 for a group.
    [[nodiscard]] std::vector<std::uint32_t> ids();
    // The id of the first node of an object's model, which the others follow; 0 if it has none.
    [[nodiscard]] std::uint32_t firstPartIdOf(std::size_t index);
    [[nodiscard]] std::vector<std::uint32_t> firstPartIds();
    // renumber() is for a scene that has just been loaded, and has no ids yet.
    [[nodiscard]] Numbering numbering();
    void renumber(const Numbering& numbering);
    // Throws InputError if it has been removed.
    [[nodiscard]] ObjectPart find(std::uint32_t id) const;
    // Also throws for a part, which cannot be `action`.
    [[nodiscard]] std::size_t objectOf(std::uint32_t id, std::string_view action) const;

    void remove(std::uint32_t id);
    // Some materials may have lost their last user.
    void noteGarbage() { hasGarbage_ = true; }
    // `work` is in units of about what settle() takes for one node.
    void noteWork(std::size_t work);
    // Takes out the removed nodes, and frees what only they used. Indices change.
    raywalk::Scene& settle();

    // The clip that poses the scene, and the way to find it again after the list of clips has changed.
    [[nodiscard]] std::optional<ClipInfo> playingClip() const;
    void keepPlaying(const std::optional<ClipInfo>& clip);

    [[nodiscard]] raywalk::Camera& touchCamera();
    [[nodiscard]] raywalk::Scene sceneAt(std::optional<raywalk::Size> size);

private:
    // Whose a run of ids is.
    struct Owner {
        ItemId item = 0;
        std::size_t count = 0;
        bool areParts = false;
    };

    // Returns the first.
    std::uint32_t takeIds(ItemId item, std::size_t count, bool areParts);

    std::unordered_map<ItemId, Ids> ids_;
    std::map<std::uint32_t, Owner> owners_;  // By the first id of each run.
    std::uint32_t lastId_ = 0;
    std::unordered_set<ItemId> removed_;
    bool hasGarbage_ = false;
    std::size_t work_ = 0;  // Since the last settle().
};

// What a Scene, its nodes and its camera share. Whoever calls its functions holds the mutex.
struct SceneState : SceneContent {
    library::ForkSafeMutex<std::mutex> mutex;
};

// Runs it under the scene's mutex, and translates its errors.
template <typename Work>
auto locked(SceneState& state, const Work& work) {
    const std::lock_guard lock(state.mutex);
    return library::translated(work);
}

// What the caller sets holds throughout every clip, so freeCamera() and freeNode() take `keys` out of the clips.
void freeCamera(SceneState& state, std::initializer_list<std::string_view> keys);
void freeNode(raywalk::Scene& scene, std::size_t index, std::initializer_list<std::string_view> keys);

}  // namespace raywalk::api
