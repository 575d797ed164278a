#pragma once

#include "gpu/vulkan/shader_compiler.h"

namespace raywalk {

// GLSL that defines READER_X(function, rows) for each `RW_RECORD X` of the sources. That in turn defines
// `X function(uint index)`, which fetches 16 bytes at a time by `rows(index)`.
// Throws InputError for a record whose layout would differ between C++ and std140.
[[nodiscard]] std::string recordReaders(const ShaderSources& sources);

}  // namespace raywalk
