#pragma once

#include "image/image.h"
#include "render/renderer.h"
#include "render/tone_mapping.h"

namespace raywalk::test {

// A chequered floor, a wall and a ball under a wide lamp, path traced at 96 x 64. Object 0 is the ball.
[[nodiscard]] Scene roomScene();

// The same with a wall that is a mirror, through the Whitted integrator, and lit so that no sample is noisy.
[[nodiscard]] Scene mirrorScene();

// roomScene() as a mirror behind the eye shows it, which fills the picture.
[[nodiscard]] Scene roomInMirrorScene();

// Eye and target, moved to the right.
[[nodiscard]] Camera sidestepped(Camera camera, float distance);

[[nodiscard]] Film filmOnCpu(const Scene& scene, int samples, AovSet aovs = {});
// From enough samples to measure noise against.
[[nodiscard]] Image8 truthOf(const Scene& scene);

[[nodiscard]] double meanError(const Image8& first, const Image8& second);

}  // namespace raywalk::test
