#include "cli/commands.h"
#include "core/error.h"

namespace raywalk {

int benchCommand(const Options& /*options*/) {
    throw InputError("bench has not been written yet");
}

}  // namespace raywalk
