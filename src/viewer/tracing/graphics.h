#pragma once

#include "viewer/tracing/live_picture.h"
#include "viewer/viewer.h"

namespace raywalk {

// Everything that lives on a Vulkan device, so that all of it can be made again when one is lost.
// A GPU traces and shows on one device. Tracing gets a device of its own, and its pictures pass through the host,
// if it cannot show a window, or if it is software, whose queue stands still while it compiles a shader.
struct Graphics {
    Graphics(const DesktopWindow& window, Studio& studio, const ViewerOptions& options);

    DeviceInfo tracing;
    std::unique_ptr<Device> showingDevice;
    std::unique_ptr<Device> tracingDevice;  // Null where the showing one traces.
    Presenter presenter;
    LivePicture picture;
};

}  // namespace raywalk
