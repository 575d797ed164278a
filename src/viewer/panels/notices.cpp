#include <algorithm>

#include <fmt/core.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace raywalk {
namespace {

constexpr std::size_t kMaxShownWarnings = 4;
constexpr std::size_t kMaxShownCharacters = 900;

// Cards down the left side, under the toolbar.
class NoticeStack {
public:
    void begin(const std::string& title, ImU32 color, const std::string& body = {}) {
        const float widest = std::clamp(ImGui::GetIO().DisplaySize.x - scaled(370), scaled(200), scaled(620));
        const std::string shown =
            body.size() > kMaxShownCharacters ? body.substr(0, kMaxShownCharacters) + "..." : body;
        beginPanel(fmt::format("Notice {}", count_++).c_str(), {panelMargin(), top_}, {0, 0});
        ImGui::PushTextWrapPos(widest);
        text(title, color);
        if (!shown.empty()) text(shown);
        ImGui::PopTextWrapPos();
    }

    void end() {
        top_ += ImGui::GetWindowHeight() + std::round(scaled(6));
        ImGui::End();
    }

    // Returns whether it was dismissed.
    bool dismissable(const std::string& title, ImU32 color, const std::string& body) {
        begin(title, color, body);
        const bool dismissed = ImGui::Button("Dismiss");
        end();
        return dismissed;
    }

private:
    int count_ = 0;
    float top_ = panelMargin() + stripHeight() + std::round(scaled(6));
};

std::string firstWarnings(const std::vector<std::string>& warnings) {
    std::string lines;
    for (std::size_t index = 0; index < std::min(warnings.size(), kMaxShownWarnings); ++index) {
        lines += (index > 0 ? "\n" : "") + warnings[index];
    }
    return warnings.size() > kMaxShownWarnings
               ? fmt::format("{}\nand {} more", lines, warnings.size() - kMaxShownWarnings)
               : lines;
}

}  // namespace

void drawNotices(Studio& studio) {
    Notices& notices = studio.notices;
    NoticeStack stack;
    if (!studio.status.loading.empty()) {
        stack.begin(studio.status.loading, palette::kText);
        if (ImGui::Button("Cancel")) studio.requests.cancelLoad = true;
        stack.end();
    }
    if (!notices.fileError.empty() && stack.dismissable("Error", palette::kError, notices.fileError))
        notices.fileError.clear();
    if (!notices.shaderError.empty() && stack.dismissable("Shader error", palette::kError, notices.shaderError))
        notices.shaderError.clear();
    if (notices.offersReload) {
        stack.begin("Reload the scene from its files?", palette::kAccent, "That would drop your unsaved edits.");
        studio.requests.reload = ImGui::Button("Reload") || studio.requests.reload;
        ImGui::SameLine();
        if (ImGui::Button("Keep my edits") || studio.requests.reload) notices.offersReload = false;
        stack.end();
    }
    if (!studio.view.overlay) return;
    if (!notices.warnings.empty() && stack.dismissable(notices.warnings.size() == 1 ? "Warning" : "Warnings",
                                                       palette::kAccent, firstWarnings(notices.warnings))) {
        notices.warnings.clear();
    }
    for (const Notices::Passing& notice : notices.passing) {
        stack.begin(notice.text, palette::kText);
        stack.end();
    }
}

}  // namespace raywalk
