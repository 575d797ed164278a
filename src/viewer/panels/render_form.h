#pragma once

#include "viewer/studio/studio.h"

namespace raywalk {

// The fields of the studio's RenderOrder. Returns whether any was changed.
bool drawRenderForm(Studio& studio);

// Gives the order a name that no file has, in the format that suits it.
void suggestOutput(Studio& studio);

}  // namespace raywalk
