#pragma once

// The numbers of the images that the history's passes use. Those that take turns have the next number too.
namespace raywalk::history_image {

// Floats.
inline constexpr int kColor = 0;
inline constexpr int kTransparency = 1;
inline constexpr int kVisibleTracks = 2;
inline constexpr int kReflectedTracks = 3;
inline constexpr int kVisiblePoints = 4;
inline constexpr int kReflectedPoints = 6;
// Texels.
inline constexpr int kScratch = 0;
// Each signal has so many numbers of each kind, from kFirstOfSignals on.
inline constexpr int kFirstOfSignals = 8;
inline constexpr int kPerSignal = 4;
inline constexpr int kGathered = 0;
inline constexpr int kProbes = 2;
inline constexpr int kGradient = 0;
// Halves, levels and bounds.
inline constexpr int kUpscaled = 0;
inline constexpr int kTrial = 2;

}  // namespace raywalk::history_image
