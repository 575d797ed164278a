#pragma once

#include "formats/setup/looks.h"
#include "viewer/studio/studio.h"

namespace raywalk {

// If not, it says so.
[[nodiscard]] bool hasRoomForLight(Studio& studio);

void duplicateSelection(Studio& studio);
void deleteSelection(Studio& studio);

// Stands the selected object up, or lays it back.
void turnSelectionUpright(Studio& studio, bool zIsUp);

void chooseLook(Studio& studio, const Look& look);
// The sun that a scene without light was given goes with its sky. Call it before that is replaced.
void dropDefaultSun(Scene& scene, const LoadedScene& opened);

// The next or the previous of its folder, going round.
void openNeighboringFile(Studio& studio, int step);

void addBookmark(Studio& studio);
void goToBookmark(Studio& studio, std::size_t index);

void addPathKey(Studio& studio);
void togglePlayback(Studio& studio);
// Stopping replaces the scene's path with the flight.
void toggleRecording(Studio& studio);

}  // namespace raywalk
