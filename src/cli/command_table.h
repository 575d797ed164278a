#pragma once

#include <functional>

#include "cli/options.h"

namespace raywalk {

// The parser, the help, the man page and the shells' completions are all made from these tables.
struct OptionSpec {
    std::string name;   // With its dashes.
    std::string value;  // What the help calls it; empty for a switch.
    std::string help;
    std::function<void(Options&, std::string_view)> apply;  // Throws an InputError that says what was expected.
    std::vector<std::string> choices;
    std::string shortName;
};

struct OptionGroup {
    std::string title;
    std::vector<OptionSpec> options;
};

struct CommandSpec {
    std::string name;
    std::string summary;
    std::string input;  // What the help calls the arguments that are not options.
    int minInputs = 0;
    bool manyInputs = false;
    int (*run)(const Options&) = nullptr;
    std::vector<OptionGroup> groups;
};

[[nodiscard]] const std::vector<CommandSpec>& commandTable();

// Such as "SCENE", "[SCENE]" or "PART...".
[[nodiscard]] std::string inputUsage(const CommandSpec& command);

[[nodiscard]] std::string_view programVersion();

inline constexpr std::string_view kProgramSummary = "a real-time ray tracer for any Vulkan GPU";

}  // namespace raywalk
