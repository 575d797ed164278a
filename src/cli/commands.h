#pragma once

#include "cli/options.h"

namespace raywalk {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitPicturesDiffer = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitDeviceFailed = 3;
inline constexpr int kExitSignalBase = 128;  // Plus the signal's number, as shells report it.

// Each returns the exit status, or throws InputError or DeviceError.
int viewCommand(const Options& options);
int termCommand(const Options& options);
int renderCommand(const Options& options);
int mergeCommand(const Options& options);
int diffCommand(const Options& options);
int infoCommand(const Options& options);
int convertCommand(const Options& options);
int bundleCommand(const Options& options);
int traceCommand(const Options& options);
int benchCommand(const Options& options);
int selftestCommand(const Options& options);
int devicesCommand(const Options& options);
int scenesCommand(const Options& options);
int completionsCommand(const Options& options);
int manCommand(const Options& options);

}  // namespace raywalk
