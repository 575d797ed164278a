#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/shipped_scenes.h"
#include "core/printable.h"

namespace raywalk {

int scenesCommand(const Options& /*options*/) {
    const std::filesystem::path folder = shippedSceneFolder();
    for (const std::filesystem::path& scene : shippedScenes()) {
        printResult(fmt::format("{:<20} {}\n", printable(scene.stem().string()), printable((folder / scene).string())));
    }
    return kExitSuccess;
}

}  // namespace raywalk
