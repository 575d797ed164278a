#pragma once

#include "formats/classic_builder.h"
#include "formats/course/statement.h"
#include "formats/load_context.h"

namespace raywalk::course {

// The material and the images that apply to the shapes that follow.
class Look {
public:
    Look(StatementReader& reader, LoadContext& context, LoadedScene& report);

    // Returns false if the current statement is not about materials or textures.
    bool read();

    // Counts up with each change; material() can make any earlier one.
    [[nodiscard]] std::uint32_t version() const { return std::uint32_t(versions_.size() - 1); }
    enum class Use { Solid, PlainFace, TexturedFace };
    [[nodiscard]] std::uint32_t material(ClassicBuilder& builder, std::uint32_t version, Use use);

    // Where the file that the rest of the line names is, or else where it was looked for first.
    [[nodiscard]] std::filesystem::path findNamedFile();
    // Null, with a warning, if that file is missing or unreadable.
    [[nodiscard]] TextureCache::Handle loadNamedImage();

private:
    struct Version {
        Arguments color;
        TextureCache::Handle texture, normalMap;
        std::array<std::optional<std::uint32_t>, 3> materials;  // By use, once made.
    };

    Version& change();

    StatementReader& reader_;
    LoadContext& context_;
    LoadedScene& report_;
    std::vector<Version> versions_;
    std::map<std::string, std::filesystem::path> foundFiles_;
};

}  // namespace raywalk::course
