#pragma once

#include <string>

namespace raywalk {

// The JSON Schema of the native format.
[[nodiscard]] std::string nativeSchema();

}  // namespace raywalk
