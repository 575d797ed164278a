#pragma once

#include "core/platform_desktop.h"
#include "viewer/studio/studio.h"

namespace raywalk {

// Asks for a file: by the desktop's own dialog if there is one, and else by a list of its own.
class FileBrowser {
public:
    void draw(Studio& studio);
    [[nodiscard]] bool waitsForDesktop() const { return desktop_ != nullptr; }

private:
    struct Entry {
        bool isFile = false;
        std::string name;
        std::uintmax_t bytes = 0;
    };

    void begin(const Studio& studio);
    void enter(const std::filesystem::path& folder);
    void accept(Studio& studio);
    void pollDesktop(Studio& studio);
    void drawPlaces(const Studio& studio);
    // Returns whether a file was clicked for the second time.
    bool drawEntries();

    Dialog shown_ = Dialog::None;
    FileQuestion question_;  // With the folder that is shown, and the name or the whole path that is typed.
    std::unique_ptr<DesktopFileDialog> desktop_;
    std::vector<Entry> entries_;
    std::string problem_;
    std::filesystem::path replaceAskedFor_;
    bool wantsFocus_ = false;
};

// Closes the dialog that is open, as its Cancel button would.
void cancelDialog(Studio& studio);

}  // namespace raywalk
