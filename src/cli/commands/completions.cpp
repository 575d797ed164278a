#include <array>

#include <fmt/core.h>

#include "cli/command_table.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/option_values.h"

namespace raywalk {
namespace {

std::vector<OptionSpec> optionsOf(const CommandSpec& command) {
    std::vector<OptionSpec> options{{"--help", "", "List the options"}};
    for (const OptionGroup& group : command.groups)
        options.insert(options.end(), group.options.begin(), group.options.end());
    return options;
}

std::string spaced(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) text += (text.empty() ? "" : " ") + word;
    return text;
}

bool takesPath(const OptionSpec& option) {
    return option.value.ends_with("FILE") || option.value == "FOLDER";
}

// The tables' texts hold nothing that double quotes would not protect, in any of the three shells.
std::string bashCompletions() {
    std::vector<std::string> names;
    std::string cases;
    for (const CommandSpec& command : commandTable()) {
        names.push_back(command.name);
        std::vector<std::string> flags;
        for (const OptionSpec& option : optionsOf(command)) {
            flags.push_back(option.name);
            if (option.choices.empty()) continue;
            cases += fmt::format("        \"{} {} \"*) words=\"{}\" ;;\n", command.name, option.name,
                                 spaced(option.choices));
        }
        cases += fmt::format("        \"{} \"*\" -\"*) words=\"{}\" ;;\n", command.name, spaced(flags));
    }
    return fmt::format(R"sh(_raywalk() {{
    local words=
    case "${{COMP_WORDS[1]}} $3 $2" in
{}    esac
    ((COMP_CWORD == 1)) && words="{} --help --version"
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _raywalk raywalk
)sh",
                       cases, spaced(names));
}

std::string zshCompletions() {
    std::string commands;
    std::string cases;
    for (const CommandSpec& command : commandTable()) {
        commands += fmt::format("    \"{}:{}\"\n", command.name, command.summary);
        cases += fmt::format("    {}) _arguments \\\n", command.name);
        for (const OptionSpec& option : optionsOf(command)) {
            const std::string values = !option.choices.empty() ? "(" + spaced(option.choices) + ")"
                                       : takesPath(option)     ? "_files"
                                                               : " ";
            const std::string argument = option.value.empty() ? "" : ":" + option.value + ":" + values;
            cases += fmt::format("        \"*{}[{}]{}\" \\\n", option.name, option.help, argument);
        }
        cases += "        \"*:file:_files\" ;;\n";
    }
    return fmt::format(R"sh(#compdef raywalk
local -a actions=(
{})
if ((CURRENT == 2)); then
    _describe command actions
    _files
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}    *) _files ;;
esac
)sh",
                       commands, cases);
}

std::string fishCompletions() {
    std::string text;
    for (const CommandSpec& command : commandTable()) {
        text += fmt::format("complete -c raywalk -n __fish_use_subcommand -a {} -d \"{}\"\n", command.name,
                            command.summary);
        for (const OptionSpec& option : optionsOf(command)) {
            const std::string values = option.choices.empty() ? "" : " -a \"" + spaced(option.choices) + "\"";
            const char* const kind = option.value.empty() ? "" : takesPath(option) ? " -r" : " -x";
            text += fmt::format("complete -c raywalk -n \"__fish_seen_subcommand_from {}\" -l {}{}{} -d \"{}\"\n",
                                command.name, option.name.substr(2), kind, values, option.help);
        }
    }
    return text;
}

}  // namespace

int completionsCommand(const Options& options) {
    const std::vector<std::string> shells{"bash", "zsh", "fish"};
    constexpr std::array kWriters{bashCompletions, zshCompletions, fishCompletions};
    printResult(kWriters[parseChoice(options.inputs.front(), shells)]());
    return kExitSuccess;
}

}  // namespace raywalk
