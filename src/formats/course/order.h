#pragma once

namespace raywalk::course {

// Of the numbers of a light, or the indices of a face's corner. KindFirst is for lights alone.
enum class Order { Course, Readme, KindFirst };

// Which orders could have been meant by all of a file's lights, or by all of its faces.
struct OrderFit {
    bool course = true;
    bool readme = true;

    [[nodiscard]] bool onlyReadme() const { return readme && !course; }
    [[nodiscard]] bool neither() const { return !readme && !course; }
    // Where both fit, the file's other statements break the tie.
    [[nodiscard]] Order choose(OrderFit others) const {
        return onlyReadme() || (readme && others.onlyReadme()) ? Order::Readme : Order::Course;
    }
};

}  // namespace raywalk::course
