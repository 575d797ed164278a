#pragma once

#include <span>

#include "formats/dbw/commands.h"
#include "formats/loaded_scene.h"

namespace raywalk::dbw {

// The commands that hold for the whole scene. A repeated one replaces as many numbers as it gives.
class Settings {
public:
    Settings(std::filesystem::path file, std::span<const Command> commands);

    // If so, it replaces every material's own ambient colour.
    [[nodiscard]] bool hasAmbientFactor() const { return (*this)['a'].fields[0] >= 0; }

    // Call it once the scene has its objects. Throws InputError.
    void applyTo(LoadedScene& loaded) const;

private:
    [[nodiscard]] const Command& operator[](char letter) const;
    [[nodiscard]] Location where(char letter) const { return {file_, (*this)[letter].line}; }

    void applyCamera(LoadedScene& loaded) const;
    void applySampling(LoadedScene& loaded) const;
    void applyIndirect(LoadedScene& loaded) const;
    void applyAtmosphere(LoadedScene& loaded) const;

    std::filesystem::path file_;
    std::vector<Command> current_;
    float widthAtEye_ = 0;
};

// The original divides by an index of 0, which sends every ray past the critical angle. So does a tiny one.
[[nodiscard]] inline float usableIndex(float index) {
    return index > 0 ? index : 1e-6f;
}

}  // namespace raywalk::dbw
