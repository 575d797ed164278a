#pragma once

#include "core/error.h"

namespace raywalk {

// The error's message, with the flag that its hint stands for.
[[nodiscard]] std::string explained(const Error& error);

}  // namespace raywalk
