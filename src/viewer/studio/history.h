#pragma once

#include <deque>
#include <string>
#include <tuple>

#include "scene/scene.h"

namespace raywalk {

// Undo and redo for one scene. A step holds only what it changed.
class History {
public:
    static constexpr std::size_t kMaxSteps = 500;

    // Notes that the scene was `before` and is now `after`, and forgets what could be redone.
    void record(std::string label, const Scene& before, const Scene& after);

    // Each turns `scene`, which must be as the history last saw it, into its neighbour. False if there is none.
    bool undo(Scene& scene);
    bool redo(Scene& scene);

    // Empty if there is no such step.
    [[nodiscard]] std::string undoLabel() const { return past_.empty() ? "" : past_.back().label; }
    [[nodiscard]] std::string redoLabel() const { return future_.empty() ? "" : future_.back().label; }

    // Names the scene's present state: undoing and redoing return to the same number.
    [[nodiscard]] std::uint64_t state() const { return state_; }

private:
    // The parts of a scene that are not collections.
    static constexpr std::tuple kSections{&Scene::camera,    &Scene::settings,   &Scene::rules, &Scene::ambient,
                                          &Scene::sky,       &Scene::fog,        &Scene::waves, &Scene::navigation,
                                          &Scene::bookmarks, &Scene::cameraPath, &Scene::clips, &Scene::unit};

    // The way to the other side of a step.
    struct Step {
        std::string label;
        Collection<Node>::Patch nodes;
        Collection<Material>::Patch materials;
        Collection<Light>::Patch lights;
        Scene sections;                     // Only the sections that changed are filled in.
        std::uint32_t changedSections = 0;  // A bit for each of kSections.
        std::uint64_t state = 0;
    };

    template <typename Visit>
    static void forEachSection(const Visit& visit) {
        std::uint32_t bit = 1;
        std::apply([&](auto... section) { ((visit(section, bit), bit <<= 1), ...); }, kSections);
    }
    bool cross(std::deque<Step>& from, std::deque<Step>& to, Scene& scene);

    std::deque<Step> past_;
    std::deque<Step> future_;
    std::uint64_t state_ = 0;
    std::uint64_t statesMade_ = 0;
};

}  // namespace raywalk
