#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The Linux system that Wine runs on, which has the programs that the tests need.
namespace raywalk::test {

struct HostOutcome {
    int status = 0;
    std::string out;
    std::string err;
};

[[nodiscard]] HostOutcome runOnHost(const std::vector<std::string>& arguments);
[[nodiscard]] std::string hostPath(const std::filesystem::path& file);

}  // namespace raywalk::test
