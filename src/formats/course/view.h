#pragma once

#include "formats/course/statement.h"

namespace raywalk::course {

// The statements of which the last one counts: camera, picture size, background and depth cue.
class View {
public:
    explicit View(StatementReader& reader) : reader_(reader) {}

    // Returns false if the current statement is not about the view.
    bool read(Scene& scene);
    // Call it once the scene has its objects. Throws InputError if a statement is missing.
    void applyTo(Scene& scene) const;

    [[nodiscard]] vec3 eye() const { return eye_.value_or(vec3(0)); }

private:
    enum class SizeForm { None, Both, Height, Width };
    enum class Parallel { No, AtFive, AtViewDistance, OfWidth };

    bool readCamera();
    bool readSize();
    bool readAtmosphere(Scene& scene);
    [[nodiscard]] float readAngle();
    [[nodiscard]] float readPositive();
    [[nodiscard]] Size pictureSize() const;
    [[noreturn]] void failLacking(std::string_view statement) const;

    StatementReader& reader_;
    std::optional<vec3> eye_, direction_;
    std::optional<Arguments> up_;
    std::optional<float> horizontalFov_, verticalFov_, aspect_;
    SizeForm sizeForm_ = SizeForm::None;
    Arguments size_;
    Parallel parallel_ = Parallel::No;
    float parallelWidth_ = 0;
    float viewDistance_ = 1;
};

}  // namespace raywalk::course
