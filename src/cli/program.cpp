#include "cli/program.h"

#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/hints.h"
#include "cli/parse.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/platform_desktop.h"
#include "core/platform_paths.h"
#include "core/printable.h"

namespace raywalk {
namespace {

int failWith(int status, std::string_view message) {
    printProblem(message);
    alertIfUnseen(printable(message, true));
    return status;
}

}  // namespace

int runProgram(std::span<const std::string> arguments) {
    try {
        // A double click gives no argument, and dropping files gives their whole paths.
        const bool isFromDesktop = std::ranges::all_of(arguments, [](const auto& word) { return isAbsolute(word); });
        if (isFromDesktop) leaveOwnConsole(false);
        const Invocation invocation = parseArguments(arguments);
        if (!isFromDesktop && invocation.command && invocation.command->run == viewCommand) leaveOwnConsole(true);
        setQuiet(invocation.options.quiet);
        if (invocation.options.threads) setCoreCount(*invocation.options.threads);
        if (invocation.command) return invocation.command->run(invocation.options);
        printResult(invocation.text);
        return kExitSuccess;
    } catch (const InputError& error) {
        return failWith(kExitBadInput, explained(error));
    } catch (const DeviceError& error) {
        return failWith(kExitDeviceFailed, explained(error));
    } catch (const std::filesystem::filesystem_error& error) {
        return failWith(kExitBadInput, located({error.path1()}, error.code().message()));
    } catch (const std::bad_alloc&) {
        return failWith(kExitDeviceFailed, "out of memory; try a smaller picture or scene");
    } catch (const std::exception& error) {
        return failWith(kExitDeviceFailed, error.what());
    }
}

}  // namespace raywalk
