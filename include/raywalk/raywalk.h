#pragma once

// The whole engine. It prints nothing, and throws InputError or DeviceError.
//
//     const OpenedScene opened = openScene("model.glb", {.samples = 64});
//     const Engine engine;
//     const auto renderer = engine.rendererFor(opened.scene);
//     writePicture({.file = "model.png"}, render(*renderer, opened.scene));

#include "raywalk/animation.h"
#include "raywalk/callbacks.h"
#include "raywalk/comparison.h"
#include "raywalk/engine.h"
#include "raywalk/merge.h"
#include "raywalk/picture.h"
#include "raywalk/render.h"
#include "raywalk/report.h"
#include "raywalk/scene.h"
#include "raywalk/still.h"
