#include "viewer/viewer.h"

#include "core/error.h"

namespace raywalk {

bool displayAvailable() {
    return false;
}

SessionReport runViewer(const ViewerOptions&) {
    throw DeviceError("this build has no window yet");
}

}  // namespace raywalk
