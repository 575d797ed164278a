#pragma once

#include <optional>
#include <string>
#include "engine/batch/animation.h"

#include "engine/output/picture.h"
#include "engine/scene.h"
#include "render/schedule.h"

// A job is known by its inputs: the bytes of the files that it reads, each under its name, and the options that were
// given. Nothing that raywalk makes of them goes in, so a digest outlasts changes to loaders, writers and defaults.
namespace raywalk {

// Of all that decides a film's samples. It does not depend on where the scene's folder is, on which part is asked for,
// or on the flags and assignments for display settings.
[[nodiscard]] std::string jobDigest(const OpenedScene& opened, const StopCriteria& criteria,
                                    const PictureOutput& output);

// Of all that decides the finished frames of an animation.
[[nodiscard]] std::string animationDigest(const OpenedScene& opened, const StopCriteria& criteria,
                                          const PictureOutput& output, const FilmMotion& motion);
[[nodiscard]] std::string frameDigest(std::string_view animation, int frame);

}  // namespace raywalk
