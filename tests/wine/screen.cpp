// Wine keeps the display that it was started on, which tools/test-ports makes for the tests.
#include <stdexcept>

#include "viewer/virtual_screen.h"
#include "wine/host.h"

namespace raywalk::test {

std::string outputOf(const std::vector<std::string>& arguments) {
    const HostOutcome outcome = runOnHost(arguments);
    if (outcome.status != 0) throw std::runtime_error(arguments.front() + " failed: " + outcome.err);
    return outcome.out;
}

VirtualScreen::VirtualScreen(Protocol /*protocol*/) {}

VirtualScreen::~VirtualScreen() = default;

}  // namespace raywalk::test
