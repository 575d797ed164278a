// libFuzzer's entry point. RAYWALK_FUZZ_TARGET names the parser; tools/fuzz sets it.
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>

#include <fmt/core.h>

#include "core/error.h"
#include "fuzz/targets.h"

namespace raywalk::fuzz {
namespace {

using Target = std::function<void(std::string_view)>;

Target sceneTarget(const char* file, const char* scene = nullptr) {
    return [=](std::string_view input) { tryScene(input, file, scene != nullptr ? scene : file); };
}

Target chosenTarget() {
    const std::map<std::string_view, Target> targets{
        {"native", sceneTarget("input.json")},
        {"simple-json", sceneTarget("input.json")},
        {"obj", sceneTarget("input.obj")},
        {"mtl", sceneTarget("sample.mtl", "sample.obj")},
        {"gltf", sceneTarget("input.gltf")},
        {"ply", sceneTarget("input.ply")},
        {"stl", sceneTarget("input.stl")},
        {"off", sceneTarget("input.off")},
        {"3mf", [](std::string_view input) { tryArchive(input, "input.3mf"); }},
        {"zip", [](std::string_view input) { tryArchive(input, "input.zip"); }},
        {"fbx", tryFbx},
        {"course", sceneTarget("input.txt")},
        {"dbw", sceneTarget("input.dat")},
        {"nff", sceneTarget("input.nff")},
        {"unnamed", sceneTarget("input")},
        {"set", trySet},
        {"ppm", tryPpm},
        {"ktx2", tryKtx2},
        {"program", tryProgramInputs},
    };
    const char* const name = std::getenv("RAYWALK_FUZZ_TARGET");
    const auto target = targets.find(name != nullptr ? name : "");
    if (target != targets.end()) return target->second;
    fmt::print(stderr, "RAYWALK_FUZZ_TARGET names no target; run tools/fuzz\n");
    std::_Exit(2);
}

}  // namespace

void writeInput(const std::filesystem::path& file, std::string_view input) {
    std::filesystem::remove(file);  // Emptying a file instead makes ext4 wait for the disk.
    std::ofstream(file, std::ios::binary) << input;
}

}  // namespace raywalk::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const raywalk::fuzz::Target target = raywalk::fuzz::chosenTarget();
    try {
        target({reinterpret_cast<const char*>(data), size});
    } catch (const raywalk::InputError&) {
        return 0;  // A refusal is a right answer.
    }
    return 0;
}
