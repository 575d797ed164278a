#pragma once

#include <span>

#include "cli/command_table.h"

namespace raywalk {

struct Invocation {
    const CommandSpec* command = nullptr;  // Null if only `text` was asked for.
    Options options;
    std::string text;  // The help or the version.
};

// The arguments after the program's name. Throws InputError.
[[nodiscard]] Invocation parseArguments(std::span<const std::string> arguments);

}  // namespace raywalk
