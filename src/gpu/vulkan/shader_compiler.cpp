#include "gpu/vulkan/shader_compiler.h"

#include <cstring>
#include <memory>

#include <fmt/core.h>
#include <shaderc/shaderc.hpp>

#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"
#include "gpu/vulkan/shader_layouts.h"
#include "gpu/vulkan/shader_locals.h"
#include "gpu/vulkan/shader_pruning.h"

namespace raywalk {
namespace {

class SourceIncluder : public shaderc::CompileOptions::IncluderInterface {
public:
    SourceIncluder(ShaderSources sources, const std::filesystem::path& folder)
        : sources_(std::move(sources)), folder_(folder) {}

    shaderc_include_result* GetInclude(const char* name, shaderc_include_type, const char*, size_t depth) override {
        auto included = std::make_unique<Included>();
        const auto found = sources_.find(name);
        // With an empty source name, the content is the error.
        std::string_view content = "there is no such file among the shaders";
        if (depth > limits::kIncludeDepth) {
            content = "includes are nested too deeply";
        } else if (found != sources_.end()) {
            included->name = (folder_ / name).make_preferred().string();
            content = found->second;
        }
        included->result = {included->name.data(), included->name.size(), content.data(), content.size(),
                            included.get()};
        return &included.release()->result;
    }

    void ReleaseInclude(shaderc_include_result* result) override { delete static_cast<Included*>(result->user_data); }

private:
    struct Included {
        shaderc_include_result result;
        std::string name;
    };

    ShaderSources sources_;
    const std::filesystem::path& folder_;
};

shaderc_shader_kind shaderStage(const std::string& name) {
    if (name.ends_with(".vert")) return shaderc_vertex_shader;
    return name.ends_with(".frag") ? shaderc_fragment_shader : shaderc_compute_shader;
}

// The lengths keep neighbouring pieces from running together.
std::uint64_t hashPairs(const std::map<std::string, std::string>& pairs, std::uint64_t hash) {
    for (const auto& [key, value] : pairs) {
        hash = hashBytes(value, hashBytes(fmt::format("{} {} {}", key.size(), key, value.size()), hash));
    }
    return hash;
}

}  // namespace

std::vector<std::filesystem::path> shaderFiles(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    try {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
            const auto kind = entry.path().extension();
            const bool isSource =
                kind == ".comp" || kind == ".vert" || kind == ".frag" || kind == ".glsl" || kind == ".h";
            if (isSource && entry.is_regular_file()) files.push_back(entry.path());
        }
    } catch (const std::filesystem::filesystem_error& failure) {
        throw InputError({folder}, "cannot be read as a folder of shaders: " + failure.code().message());
    }
    return files;
}

ShaderCompiler::ShaderCompiler(const std::filesystem::path& folder, DiskCache cache)
    : folder_(folder), cache_(std::move(cache)) {
    if (folder.empty()) {
        sources_ = embeddedShaders();
    } else {
        for (const auto& file : shaderFiles(folder)) {
            std::string text = readFile(file);
            if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
            sources_[file.lexically_relative(folder).generic_string()] = std::move(text);
        }
        requireBuiltInLayouts(sources_, folder);
    }
    sourcesHash_ = hashPairs(sources_, hashBytes("shaders"));
}

std::vector<std::uint32_t> ShaderCompiler::compile(const std::string& name, const ShaderOptions& options) const {
    const std::string request = fmt::format("{} {}", name, options.vulkan12);
    const std::uint64_t key = hashPairs(options.macros, hashPairs(options.generated, hashBytes(request, sourcesHash_)));
    std::optional<std::string> bytes = cache_.read(key);
    if (!bytes) {
        bytes = runShaderc(name, options);
        cache_.write(key, *bytes);
    }
    std::vector<std::uint32_t> words(bytes->size() / 4);
    std::memcpy(words.data(), bytes->data(), words.size() * 4);
    return words;
}

std::string ShaderCompiler::runShaderc(const std::string& name, const ShaderOptions& options) const {
    const auto source = sources_.find(name);
    if (source == sources_.end()) throw InputError({folder_ / name}, "there is no such shader");
    shaderc::CompileOptions settings;
    ShaderSources includable = options.generated;
    includable.insert(sources_.begin(), sources_.end());
    settings.SetIncluder(std::make_unique<SourceIncluder>(std::move(includable), folder_));
    settings.SetTargetEnvironment(shaderc_target_env_vulkan,
                                  options.vulkan12 ? shaderc_env_version_vulkan_1_2 : shaderc_env_version_vulkan_1_1);
    for (const auto& [macro, value] : options.macros) settings.AddMacroDefinition(macro, value);

    // One for the process: each new compiler would build glslang's tables of built-ins again.
    static const shaderc::Compiler compiler;
    const std::string shownName = (folder_ / name).make_preferred().string();
    const auto result = compiler.CompileGlslToSpv(source->second, shaderStage(name), shownName.c_str(), settings);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
        std::string message = result.GetErrorMessage();
        message.erase(message.find_last_not_of('\n') + 1);
        throw InputError(message);
    }
    std::vector<std::uint32_t> words(result.cbegin(), result.cend());
    if (options.macros.contains("ZEROED_LOCALS")) words = withZeroedLocals(words);
    words = prunedShader(words, options.vulkan12);
    return {reinterpret_cast<const char*>(words.data()), words.size() * 4};
}

}  // namespace raywalk
