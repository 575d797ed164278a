#include "scene/history.h"

#include <algorithm>

namespace raywalk {

void History::record(std::string label, Scene before, const Scene& after) {
    const std::vector<Object>& now = after.objects;
    std::vector<Object> old = std::move(before.objects);
    const auto [oldFirst, nowFirst] = std::mismatch(old.begin(), old.end(), now.begin(), now.end());
    const auto [oldLast, nowLast] = std::mismatch(old.rbegin(), std::make_reverse_iterator(oldFirst), now.rbegin(),
                                                  std::make_reverse_iterator(nowFirst));
    before.objects = std::vector<Object>(oldFirst, oldLast.base());
    const bool changesCamera = before.camera != after.camera;
    past_.push_back({std::move(label), std::move(before), std::size_t(nowFirst - now.begin()),
                     std::size_t(nowLast.base() - nowFirst), changesCamera, state_});
    if (past_.size() > kMostSteps) past_.pop_front();
    future_.clear();
    state_ = ++statesMade_;
}

bool History::undo(Scene& scene) {
    return cross(past_, future_, scene);
}

bool History::redo(Scene& scene) {
    return cross(future_, past_, scene);
}

// Swaps the scene with the step's side of it, which makes the step its own inverse.
bool History::cross(std::deque<Step>& from, std::deque<Step>& to, Scene& scene) {
    if (from.empty()) return false;
    Step& step = to.emplace_back(std::move(from.back()));
    from.pop_back();

    std::vector<Object> objects = std::move(scene.objects);
    const auto first = objects.begin() + std::ptrdiff_t(step.firstObject);
    const auto last = first + std::ptrdiff_t(step.objectCount);
    scene.objects = std::vector<Object>(first, last);
    objects.insert(objects.erase(first, last), step.other.objects.begin(), step.other.objects.end());
    step.objectCount = step.other.objects.size();
    step.other.objects = std::move(objects);

    // The camera also moves between steps, and only a step that edited it takes it back.
    if (!step.changesCamera) step.other.camera = scene.camera;
    std::swap(scene, step.other);
    std::swap(state_, step.state);
    return true;
}

}  // namespace raywalk
