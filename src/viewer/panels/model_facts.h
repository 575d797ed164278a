#pragma once

#include <future>

#include "scene/geometry/measures.h"
#include "viewer/studio/studio.h"

namespace raywalk {

// With its unit, if it has one. Metres that would be small fractions are given as millimetres.
[[nodiscard]] std::string lengthText(double length, std::optional<LengthUnit> unit);

// Tells the size and the volume of the selection or of the whole scene, and whether its meshes are closed.
class ModelFacts {
public:
    void draw(Studio& studio);
    // Finding a large mesh's open edges takes seconds, on another thread.
    [[nodiscard]] bool measuring() const { return measuring_.valid(); }
    void update();

private:
    void drawMeasures(Studio& studio) const;

    std::pair<Revision, std::vector<ObjectPart>> measured_;
    std::optional<Measures> measures_;
    std::future<Measures> measuring_;
};

}  // namespace raywalk
