#pragma once

#include "viewer/studio/studio.h"

namespace raywalk {

// The dialog for Open and Save as.
class FileBrowser {
public:
    void draw(Studio& studio);

private:
    struct Entry {
        bool isFile = false;
        std::string name;
    };

    void begin(const Studio& studio);
    void enter(const std::filesystem::path& folder);
    void accept(Studio& studio);

    Dialog shown_ = Dialog::None;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string name_;  // Or a whole path.
    std::string problem_;
    std::filesystem::path replaceAskedFor_;
    bool wantsFocus_ = false;
};

}  // namespace raywalk
