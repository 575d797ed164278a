#pragma once

#include <span>
#include <string>

namespace raywalk {

// Does what the arguments after the program's name say, reports any failure, and returns the exit status.
[[nodiscard]] int runProgram(std::span<const std::string> arguments);

}  // namespace raywalk
