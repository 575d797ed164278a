#include "cli/parse.h"

#include <fmt/core.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "core/error.h"
#include "core/platform_paths.h"
#include "core/text.h"

namespace raywalk {
namespace {

std::string overview() {
    std::string text = fmt::format("raywalk: {}\n\nUsage: raywalk [COMMAND] [SCENE] [OPTIONS]\n\n", kProgramSummary);
    for (const CommandSpec& command : commandTable()) {
        text += fmt::format("  {:<20}{}\n", command.name + " " + inputUsage(command), command.summary);
    }
    return text + "\nWith no command, raywalk means view. `raywalk COMMAND --help` lists a command's options.\n";
}

void declareOption(CLI::App& app, const OptionSpec& spec, const std::string& group, Options& options) {
    const std::string names = spec.shortName.empty() ? spec.name : spec.shortName + "," + spec.name;
    if (spec.value.empty()) {
        app.add_flag_callback(names, [&] { spec.apply(options, {}); }, spec.help)->group(group);
        return;
    }
    const auto applyAll = [&](const CLI::results_t& values) {
        for (const std::string& value : values) {
            try {
                spec.apply(options, value);
            } catch (const InputError& error) {
                throw InputError(fmt::format("{} is \"{}\"; {}", spec.name, value, error.what()));
            }
        }
        return true;
    };
    CLI::Option* option = app.add_option(names, CLI::callback_t(applyAll), spec.help);
    option->type_name(spec.value)->group(group)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

[[noreturn]] void refuseOption(const CommandSpec& command, const std::string& word) {
    std::vector<std::string_view> known{"--help"};
    for (const OptionGroup& group : command.groups) {
        for (const OptionSpec& option : group.options) known.push_back(option.name);
    }
    const std::string name = word.substr(0, word.find('='));
    throw InputError(
        fmt::format("{} has no option {}; the nearest is {}", command.name, name, nearestWord(name, known)));
}

// Whatever CLI11 did not take for an option.
void takeInputs(const CommandSpec& command, const std::vector<std::string>& words, Options& options) {
    bool optionsEnded = false;
    for (const std::string& word : words) {
        if (optionsEnded || !word.starts_with('-')) {
            std::ranges::move(expandedArgument(word), std::back_inserter(options.inputs));
        } else if (word == "--") {
            optionsEnded = true;
        } else {
            refuseOption(command, word);
        }
    }
    const std::size_t largest = command.input.empty() ? 0 : 1;
    const std::string usage = fmt::format("usage: raywalk {} {} [OPTIONS]", command.name, inputUsage(command));
    if (!command.manyInputs && options.inputs.size() > largest) {
        throw InputError(fmt::format("\"{}\" is one argument too many; {}", options.inputs[largest], usage));
    }
    if (options.inputs.size() < std::size_t(command.minInputs)) {
        throw InputError(fmt::format("{} is missing; {}", command.input, usage));
    }
}

Invocation parseCommand(const CommandSpec& command, std::span<const std::string> arguments) {
    Invocation invocation{&command};
    CLI::App app(command.summary, "raywalk " + command.name + " " + inputUsage(command));
    app.allow_extras();
    app.allow_windows_style_options(false);  // /models/a.glb is a file there too.
    app.get_formatter()->column_width(34);
    for (const OptionGroup& group : command.groups) {
        for (const OptionSpec& option : group.options) declareOption(app, option, group.title, invocation.options);
    }
    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::CallForHelp&) {
        return {.text = app.help()};
    } catch (const CLI::ParseError& error) {
        throw InputError(error.what());
    }
    takeInputs(command, app.remaining(), invocation.options);
    const EngineOptions& engine = invocation.options.engine;
    // The window can go over to Vulkan later.
    if (engine.backend == Backend::Cpu && !engine.shaderFolder.empty() && command.name != "view") {
        throw InputError(
            "--shader-dir needs Vulkan, so it cannot go with --backend cpu; the CPU's shaders are compiled into the "
            "program, and change only when it is rebuilt");
    }
    return invocation;
}

}  // namespace

Invocation parseArguments(std::span<const std::string> arguments) {
    const std::string first = arguments.empty() ? "" : arguments.front();
    if (first == "--version" || first == "-V") return {.text = fmt::format("raywalk {}\n", programVersion())};
    const bool help = first == "--help" || first == "-h" || first == "help";
    const std::string name = help && arguments.size() > 1 ? arguments[1] : first;
    for (const CommandSpec& command : commandTable()) {
        if (command.name != name) continue;
        return help ? parseCommand(command, std::vector<std::string>{"--help"})
                    : parseCommand(command, arguments.subspan(1));
    }
    if (help) return {.text = overview()};
    if (arguments.size() > 1 && !first.starts_with('-') && !arguments[1].starts_with('-') && !isAbsolute(first)) {
        std::vector<std::string_view> names;
        for (const CommandSpec& command : commandTable()) names.push_back(command.name);
        throw InputError(
            fmt::format("there is no command \"{}\"; the nearest is {}", first, nearestWord(first, names)));
    }
    return parseCommand(commandTable().front(), arguments);
}

}  // namespace raywalk
