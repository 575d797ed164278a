#pragma once

#include <string_view>

#include <json/value.h>

namespace raywalk::native {

// Removes the first segment of a dotted path, and returns it.
std::string_view takeSegment(std::string_view& path);

// Throws an InputError that has no location, if there is no such value.
[[nodiscard]] Json::Value valueAt(const Json::Value& root, std::string_view path);

// Stores the text of a command line's value at a dotted path below `root`, making objects on the way.
// A list's item is given by its index, by the next free one, or by its "name". "null" removes.
// Throws an InputError that has no location.
void assignAt(Json::Value& root, std::string_view path, std::string_view text);

}  // namespace raywalk::native
