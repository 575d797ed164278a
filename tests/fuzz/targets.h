#pragma once

#include <filesystem>
#include <string_view>

// Each runs in a folder that holds a copy of tests/formats/samples. Only an InputError may escape.
namespace raywalk::fuzz {

// Writes the input to `file`, loads `scene`, and checks that converting and reloading changes nothing.
void tryScene(std::string_view input, const std::filesystem::path& file, const std::filesystem::path& scene);
// As that, for a format that is a zip. A changed archive fails its checksums before any member is parsed, so an input
// that is no archive is packed into one: form feeds part its members, and the first line of each is its name.
void tryArchive(std::string_view input, const std::filesystem::path& file);
// One PATH=VALUE a line.
void trySet(std::string_view input);
// Its records, curves and placements, without assimp.
void tryFbx(std::string_view input);
void tryPpm(std::string_view input);
void tryKtx2(std::string_view input);

// As terminal keys, as each kind of option value, and as a part without its checksum.
void tryProgramInputs(std::string_view input);

void writeInput(const std::filesystem::path& file, std::string_view input);

}  // namespace raywalk::fuzz
