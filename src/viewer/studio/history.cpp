#include "viewer/studio/history.h"

namespace raywalk {

void History::record(std::string label, const Scene& before, const Scene& after) {
    Step step{std::move(label), before.nodes.patchFrom(after.nodes), before.materials.patchFrom(after.materials),
              before.lights.patchFrom(after.lights)};
    forEachSection([&](auto section, std::uint32_t bit) {
        if (before.*section == after.*section) return;
        step.sections.*section = before.*section;
        step.changedSections |= bit;
    });
    step.state = state_;
    past_.push_back(std::move(step));
    if (past_.size() > kMaxSteps) past_.pop_front();
    future_.clear();
    state_ = ++statesMade_;
}

bool History::undo(Scene& scene) {
    return cross(past_, future_, scene);
}

bool History::redo(Scene& scene) {
    return cross(future_, past_, scene);
}

// Turns the step round, so that it is its own inverse.
bool History::cross(std::deque<Step>& from, std::deque<Step>& to, Scene& scene) {
    if (from.empty()) return false;
    Step& step = to.emplace_back(std::move(from.back()));
    from.pop_back();
    const auto applyAndInvert = [](auto& collection, auto& patch) {
        collection.apply(patch);
        patch.invert();
    };
    applyAndInvert(scene.nodes, step.nodes);
    applyAndInvert(scene.materials, step.materials);
    applyAndInvert(scene.lights, step.lights);
    forEachSection([&](auto section, std::uint32_t bit) {
        if (step.changedSections & bit) std::swap(scene.*section, step.sections.*section);
    });
    std::swap(state_, step.state);
    return true;
}

}  // namespace raywalk
