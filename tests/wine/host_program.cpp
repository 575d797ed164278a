// Stands in for a Windows program. As NAME.exe, it runs the Linux program NAME of its folder, with the host's names for
// the paths among its arguments.
#include "core/platform_paths.h"
#include "core/platform_process.h"
#include "core/platform_terminal.h"
#include "wine/host.h"

int main(int count, char** words) {
    using namespace raywalk;
    std::vector<std::string> arguments{test::hostPath(programFile().replace_extension())};
    for (const std::string& word : startProgram(count, words))
        arguments.push_back(isAbsolute(word) ? test::hostPath(word) : word);
    const test::HostOutcome outcome = test::runOnHost(arguments);
    writeTo(StandardStream::Output, outcome.out);
    writeTo(StandardStream::Error, outcome.err);
    return outcome.status;
}
