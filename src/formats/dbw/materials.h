#pragma once

#include <map>
#include <set>
#include <span>

#include "formats/dbw/commands.h"
#include "formats/loaded_scene.h"

namespace raywalk::dbw {

// The file's waves and texture entries, and the materials that objects make of them.
class Materials {
public:
    // Adds the waves to the scene. Throws InputError.
    Materials(std::filesystem::path file, std::span<const Command> commands, bool hasAmbientFactor,
              LoadedScene& loaded);

    [[nodiscard]] Material of(const Command& object, int texture);

private:
    void addWave(const Command& command);
    [[nodiscard]] Pattern pattern(int texture, std::size_t line);

    std::filesystem::path file_;
    LoadedScene& loaded_;
    bool hasAmbientFactor_;
    std::map<char, std::vector<Pattern>> entries_;  // By the command that defines them.
    std::set<int> undefinedTextures_;
};

}  // namespace raywalk::dbw
