#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/disk_cache.h"

namespace raywalk {

// Each file's text, by its path from the root of the shaders, with forward slashes.
using ShaderSources = std::map<std::string, std::string>;

// shaders/, as it was when the program was built.
[[nodiscard]] ShaderSources embeddedShaders();

// The .comp, .vert, .frag, .glsl and .h files under a folder. Throws InputError.
[[nodiscard]] std::vector<std::filesystem::path> shaderFiles(const std::filesystem::path& folder);

struct ShaderOptions {
    std::map<std::string, std::string> macros;  // ZEROED_LOCALS asks for withZeroedLocals().
    bool vulkan12 = false;                      // Ray queries need it.
    ShaderSources generated;                    // More files to include.
};

// Turns GLSL into SPIR-V, and keeps the result on disk. Any number of threads may compile at once.
// `#include "common/x.h"` is resolved from the root of the shaders.
class ShaderCompiler {
public:
    // Reads the folder once, now; if it is empty, uses embeddedShaders(). Throws InputError.
    explicit ShaderCompiler(const std::filesystem::path& folder = {}, DiskCache cache = DiskCache::named("shaders"));

    // The stage follows from the extension. Throws InputError, with a line of "file:line: message" for each error.
    [[nodiscard]] std::vector<std::uint32_t> compile(const std::string& name, const ShaderOptions& options = {}) const;

    [[nodiscard]] const ShaderSources& sources() const { return sources_; }

private:
    [[nodiscard]] std::string runShaderc(const std::string& name, const ShaderOptions& options) const;

    std::filesystem::path folder_;
    ShaderSources sources_;
    std::uint64_t sourcesHash_ = 0;
    DiskCache cache_;
};

}  // namespace raywalk
