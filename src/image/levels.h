#pragma once

#include "image/image.h"

// What decoders do to pixels once they have them.
namespace raywalk {

using Rgba16 = glm::vec<4, std::uint16_t>;
using Image16 = Image<Rgba16>;

// Levels that 8 bits hold exactly get no low bytes.
[[nodiscard]] StoredImage storedLevels(const Image16& levels);

// How a file's rows lie on the picture. The flips are of the file's own axes.
struct Orientation {
    bool flipsWithinRows = false;
    bool flipsRows = false;
    bool rowsAreColumns = false;

    [[nodiscard]] Size upright(Size stored) const {
        return rowsAreColumns ? Size{stored.height, stored.width} : stored;
    }
    bool operator==(const Orientation&) const = default;
};

[[nodiscard]] StoredImage upright(StoredImage image, Orientation orientation);

}  // namespace raywalk
