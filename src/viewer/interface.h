#pragma once

#include <memory>

#include "viewer/display/input.h"
#include "viewer/studio/studio.h"

namespace raywalk {

// Hands one frame's input to the keys, the panels, the tools and the camera, and lays out the overlay.
class Interface {
public:
    Interface();
    ~Interface();
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;

    // Between the overlay's beginFrame() and endFrame().
    void frame(Studio& studio, const Input& input, float seconds);

    [[nodiscard]] bool capturesCursor() const;
    // Whether it needs frames even without input.
    [[nodiscard]] bool animating() const { return animating_; }

private:
    struct Parts;

    void handleKeys(Studio& studio, const Input& input);

    std::unique_ptr<Parts> parts_;
    bool typing_ = false;
    bool animating_ = false;
};

}  // namespace raywalk
