#include <set>

#include <fmt/core.h>

#include "cli/command_table.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace raywalk {
namespace {

constexpr std::string_view kManDescription = R"(.SH SYNOPSIS
.B raywalk
[\fICOMMAND\fR] [\fISCENE\fR] [\fIOPTIONS\fR]
.SH DESCRIPTION
Opens a scene or a model and ray traces it in a Vulkan compute shader, or on the CPU:
in a window, in a terminal, or to a file.
With no command, it opens the window.
An option beats the scene file, which beats the default.
)";

constexpr std::string_view kManEnding = R"(.SH EXIT STATUS
0 success; 1 the pictures differ; 2 bad usage or input; 3 no usable device, or the device, memory or disk failed;
128 plus the signal's number if interrupted.
.SH ENVIRONMENT
.TP
.BR NO_COLOR ", " TERM ", " COLORTERM
Choose the colours of \fBterm\fR.
.TP
.BR XDG_CACHE_HOME ", " XDG_CONFIG_HOME
Hold the folders \fIraywalk\fR, for compiled shaders and for settings.
.SH EXAMPLES
.nf
raywalk model.glb
raywalk term maze
raywalk render model.glb \-o model.png \-\-integrator path \-\-time 30
.fi
.SH SEE ALSO
The manual in \fIshare/doc/raywalk\fR, under the installation's prefix.
)";

std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char character : text) escaped += character == '-' ? "\\-" : std::string(1, character);
    return escaped;
}

}  // namespace

int manCommand(const Options& /*options*/) {
    std::string commands = ".SH COMMANDS\n";
    std::string groups =
        ".SH OPTIONS\n\\fBraywalk\\fR \\fICOMMAND\\fR \\fB\\-\\-help\\fR lists those of one command.\n";
    std::set<std::string> listed;
    for (const CommandSpec& command : commandTable()) {
        commands +=
            fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", command.name, inputUsage(command), roff(command.summary));
        for (const OptionGroup& group : command.groups) {
            std::string entries;
            for (const OptionSpec& option : group.options) {
                if (!listed.insert(option.name).second) continue;
                const std::string names = (option.shortName.empty() ? "" : option.shortName + ", ") + option.name;
                entries += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(names), roff(option.value),
                                       roff(option.help));
            }
            if (entries.empty()) continue;
            const bool again = !listed.insert(group.title).second;
            groups += fmt::format(".SS {}{}\n{}", group.title, again ? " of " + command.name : "", entries);
        }
    }
    printResult(fmt::format(".TH RAYWALK 1 \"\" \"raywalk {}\"\n.SH NAME\nraywalk \\- {}\n{}{}{}{}", programVersion(),
                            kProgramSummary, kManDescription, commands, groups, kManEnding));
    return kExitSuccess;
}

}  // namespace raywalk
