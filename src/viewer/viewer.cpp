#include "viewer/viewer.h"

#include "core/error.h"

namespace raywalk {

bool displayAvailable() {
    return false;
}

ViewerResult runViewer(const ViewerOptions&) {
    throw DeviceError("this build has no window yet");
}

}  // namespace raywalk
