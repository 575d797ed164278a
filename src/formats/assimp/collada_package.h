#pragma once

#include <string>
#include <string_view>

namespace raywalk::assimp {

// A .zae file: a zip of a Collada document and its images. The content must outlive it. Its functions throw InputError.
class ColladaPackage {
public:
    explicit ColladaPackage(std::string_view content);

    // The one that its manifest names, or else the first.
    [[nodiscard]] const std::string& document() const { return document_; }
    // The archive with that text in the document's place, so that assimp still finds the images.
    [[nodiscard]] std::string withDocument(std::string_view text) const;

private:
    std::string_view content_;
    std::size_t member_ = 0;
    std::string document_;
};

}  // namespace raywalk::assimp
