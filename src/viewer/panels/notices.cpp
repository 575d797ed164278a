#include <algorithm>
#include <chrono>

#include <fmt/core.h>

#include "core/text.h"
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

std::string ageOf(const std::filesystem::path& file) {
    std::error_code unknown;
    const auto age = std::filesystem::file_time_type::clock::now() - last_write_time(file, unknown);
    if (unknown) return "earlier";
    const auto minutes = std::size_t(std::max<std::int64_t>(std::chrono::floor<std::chrono::minutes>(age).count(), 1));
    const std::size_t hours = minutes / 60;
    return (hours < 2    ? counted(minutes, "minute")
            : hours < 48 ? counted(hours, "hour")
                         : counted(hours / 24, "day")) +
           " ago";
}

void offerLeftEdits(Studio& studio, NoticeStack& stack) {
    std::vector<UnsavedCopy>& left = studio.notices.leftEdits;
    const UnsavedCopy copy = left.front();
    stack.begin(fmt::format("Restore the unsaved edits of {}?", copy.origin.file.filename().string()), palette::kAccent,
                fmt::format("They were made {}, in {}.", ageOf(copy.file), copy.origin.file.parent_path().string()));
    if (toggleButton("Restore", true)) studio.requests.pendingClose = PendingClose{copy.file};
    ImGui::SameLine();
    const bool later = toggleButton("Later", false);
    ImGui::SameLine();
    const bool deletes = toggleButton("Delete them", false);
    if (deletes) copy.remove();
    if (later || deletes) left.erase(left.begin());
    stack.end();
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
    if (!notices.leftEdits.empty() && studio.document.isOpen() && studio.status.loading.empty())
        offerLeftEdits(studio, stack);
    if (!notices.warnings.empty() && stack.dismissable(notices.warnings.size() == 1 ? "Warning" : "Warnings",
                                                       palette::kAccent, firstWarnings(notices.warnings))) {
        notices.warnings.clear();
    }
    for (const Notices::Toast& notice : notices.toasts) {
        stack.begin(notice.text, palette::kText);
        stack.end();
    }
}

}  // namespace raywalk
