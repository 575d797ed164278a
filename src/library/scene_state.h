#pragma once

#include <mutex>
#include <unordered_map>

#include "formats/loaded_scene.h"
#include "library/arguments.h"

namespace raywalk::api {

// What a Scene, its nodes and its camera share. Whoever calls its functions holds the mutex.
struct SceneState {
    std::mutex mutex;
    LoadedScene loaded;
    // The scene that the camera frames, at any picture's size, until the caller touches the camera.
    std::optional<raywalk::Scene> framed;

    // Gives a node its id when it is first asked for, so those of a file count from 1.
    [[nodiscard]] std::uint32_t idOf(std::size_t index);
    // For each node; 0 for a group.
    [[nodiscard]] std::vector<std::uint32_t> ids();
    [[nodiscard]] std::size_t indexOf(std::uint32_t id);

    [[nodiscard]] raywalk::Camera& touchCamera();
    [[nodiscard]] raywalk::Scene sceneAt(std::optional<raywalk::Size> size) const;

private:
    struct Place {
        ItemId item = 0;
        std::size_t index = 0;  // Where it last was.
    };

    std::unordered_map<ItemId, std::uint32_t> ids_;
    std::vector<Place> places_;
};

// Runs it under the scene's mutex, and translates its errors.
template <typename Work>
auto locked(SceneState& state, const Work& work) {
    const std::lock_guard lock(state.mutex);
    return library::translated(work);
}

[[nodiscard]] raywalk::Material materialOf(const Material& material);

}  // namespace raywalk::api
