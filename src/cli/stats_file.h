#pragma once

#include <filesystem>

#include "navigation/session_report.h"

namespace raywalk {

// Does nothing if `file` is empty.
void writeStats(const std::filesystem::path& file, const SessionReport& report, double loadSeconds);

}  // namespace raywalk
