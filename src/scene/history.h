#pragma once

#include <deque>
#include <string>

#include "scene/scene.h"

namespace raywalk {

// Undo and redo for one scene. A step keeps only the run of objects that it changed, so that editing a scene of
// many instances takes little memory.
class History {
public:
    static constexpr std::size_t kMostSteps = 500;

    // Notes that the scene was `before` and is now `after`, and forgets what could be redone.
    void record(std::string label, Scene before, const Scene& after);

    // Each turns `scene`, which must be as the history last saw it, into its neighbour. False if there is none.
    bool undo(Scene& scene);
    bool redo(Scene& scene);

    // Empty if there is no such step.
    [[nodiscard]] std::string undoLabel() const { return past_.empty() ? "" : past_.back().label; }
    [[nodiscard]] std::string redoLabel() const { return future_.empty() ? "" : future_.back().label; }

    // Names the scene's present state: undoing and redoing return to the same number.
    [[nodiscard]] std::uint64_t state() const { return state_; }

private:
    // The scene on the other side of a step. Its `objects` replace `objectCount` of them, from `firstObject`.
    struct Step {
        std::string label;
        Scene other;
        std::size_t firstObject = 0;
        std::size_t objectCount = 0;
        bool changesCamera = false;
        std::uint64_t state = 0;
    };

    bool cross(std::deque<Step>& from, std::deque<Step>& to, Scene& scene);

    std::deque<Step> past_;
    std::deque<Step> future_;
    std::uint64_t state_ = 0;
    std::uint64_t statesMade_ = 0;
};

}  // namespace raywalk
