#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace raywalk {

// Gives every local variable of the SPIR-V module a first value of 0.
//
// Inlining moves a function's variables out of the loop that calls it. A field that some branch leaves unset then seems
// to keep its value from pass to pass, and holds a register all through the loop. A first value ends that.
[[nodiscard]] std::vector<std::uint32_t> withZeroedLocals(std::span<const std::uint32_t> spirv);

}  // namespace raywalk
