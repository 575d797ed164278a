#pragma once

#include <array>
#include <map>
#include <optional>

#include "formats/curve.h"
#include "formats/fbx/document.h"

namespace raywalk::fbx {

// An animation stack: the curves of its layers, by the property that they drive.
class Take {
public:
    using Property = std::pair<const Object*, std::string_view>;

    // What one layer does to one property.
    struct Layer {
        std::array<std::optional<Curve>, 3> curves;
        glm::dvec3 constants{0};  // For the axes without a curve.
        double weight = 1;
        bool adds = false;  // To the layers below it, which it otherwise replaces by its weight.

        [[nodiscard]] glm::dvec3 at(Curve::Instant instant) const;
    };

    // Throws InputError for keys that cannot be played.
    Take(const Document& document, const Object& stack);

    // The lowest first; none if it is not keyed.
    [[nodiscard]] std::span<const Layer> aovsOf(const Property& property) const;
    void addCurvesOf(const Property& property, std::vector<const Curve*>& curves) const;
    // With its layers blended, unless they hold angles or scales.
    [[nodiscard]] glm::dvec3 valueOf(const Property& property, glm::dvec3 atRest, Curve::Instant instant) const;

    std::string_view name;
    double start = 0, stop = 0;
    std::map<Property, std::vector<Layer>> keyed;
};

}  // namespace raywalk::fbx
