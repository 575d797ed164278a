#include "viewer/panels/file_browser.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/platform_paths.h"
#include "core/text.h"
#include "formats/load.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/importer.h"
#include "viewer/studio/scene_files.h"

namespace raywalk {

namespace {

// Null for a dialog that is not about files.
const char* browserTitle(Dialog dialog) {
    switch (dialog) {
        case Dialog::Open: return "Open";
        case Dialog::SaveAs: return "Save as";
        case Dialog::AddModel: return "Add a model";
        case Dialog::ChooseSky: return "Choose the sky's image";
        case Dialog::ChooseTexture: return "Choose a texture";
        case Dialog::ChooseOutput: return "Render to";
        default: return nullptr;
    }
}

FileQuestion questionOf(const Studio& studio) {
    const Dialog dialog = studio.dialog;
    std::filesystem::path file =
        absolutePath(dialog == Dialog::ChooseOutput ? studio.renderOrder.outputFile() : studio.document.file());
    FileQuestion question{.title = browserTitle(dialog),
                          .saves = dialog == Dialog::SaveAs || dialog == Dialog::ChooseOutput};
    if (dialog == Dialog::SaveAs && studio.isShipped(file)) {
        const std::filesystem::path here = absolutePath(file.filename());
        file = studio.isShipped(here) ? typedPath("~") / file.filename() : here;
    }
    if (dialog == Dialog::SaveAs && !studio.savesInPlace()) file = unusedFileName(file.replace_extension(".json"));
    question.folder = file.parent_path();
    if (question.saves) {
        question.name = file.filename().string();
        question.extensions = {dialog == Dialog::SaveAs ? ".json" : lowerCase(file.extension().string())};
    } else if (dialog == Dialog::ChooseSky || dialog == Dialog::ChooseTexture) {
        question.extensions.assign(kImageExtensions.begin(), kImageExtensions.end());
    } else {
        for (const std::string_view extension : sceneExtensions()) question.extensions.emplace_back(extension);
    }
    return question;
}

void useFile(Studio& studio, const std::filesystem::path& file) {
    std::deque<Import>& imports = studio.requests.imports;
    switch (std::exchange(studio.dialog, Dialog::None)) {
        case Dialog::Open: studio.requests.pendingClose = PendingClose{file}; break;
        case Dialog::SaveAs: studio.requests.saveTo = file; break;
        case Dialog::AddModel: imports.push_back({Import::Kind::Model, file}); break;
        case Dialog::ChooseSky: imports.push_back({Import::Kind::Sky, file}); break;
        case Dialog::ChooseTexture:
            imports.push_back({Import::Kind::Texture, file, studio.material, studio.textureRole});
            break;
        default: studio.renderOrder.output = file.string(); studio.dialog = Dialog::Render;
    }
}

std::string bytesText(std::uintmax_t bytes) {
    return bytes < 1'000'000 ? fmt::format("{} kB", (bytes + 999) / 1000)
                             : fmt::format("{:.1f} MB", double(bytes) / 1e6);
}

}  // namespace

void cancelDialog(Studio& studio) {
    studio.dialog = studio.dialog == Dialog::ChooseOutput ? Dialog::Render : Dialog::None;
    studio.requests.pendingClose.reset();
}

void FileBrowser::begin(const Studio& studio) {
    question_ = questionOf(studio);
    replaceAskedFor_.clear();
    entries_.clear();
    enter(question_.folder);
    if (studio.view.desktopDialogs) desktop_ = DesktopFileDialog::open(question_);
}

void FileBrowser::enter(const std::filesystem::path& folder) {
    std::vector<Entry> entries;
    try {
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            std::error_code unknown;
            const bool isFile = !entry.is_directory(unknown);
            const std::string name = entry.path().filename().string();
            const bool fits =
                std::ranges::count(question_.extensions, lowerCase(entry.path().extension().string())) > 0;
            if (name.starts_with('.') || (isFile && !fits)) continue;
            const std::uintmax_t bytes = isFile ? entry.file_size(unknown) : 0;
            entries.push_back({isFile, name, unknown ? 0 : bytes});
        }
        question_.folder = realPath(folder);
    } catch (const std::filesystem::filesystem_error& error) {
        problem_ = folder.string() + ": " + error.code().message();
        return;
    }
    std::ranges::sort(entries, {}, [](const Entry& entry) { return std::pair(entry.isFile, sortingKey(entry.name)); });
    if (question_.folder.has_relative_path()) entries.insert(entries.begin(), {false, ".."});
    entries_ = std::move(entries);
    problem_.clear();
    wantsFocus_ = true;
}

void FileBrowser::accept(Studio& studio) {
    wantsFocus_ = true;
    if (question_.name.empty()) return;
    std::filesystem::path file = pathIn(question_.folder, typedPath(question_.name));
    std::error_code unknown;
    if (std::filesystem::is_directory(file, unknown)) {
        question_.name.clear();
        return enter(file);
    }
    if (question_.saves && !file.has_extension()) file += question_.extensions.front();
    // The render dialog asks for itself.
    const bool own = studio.savesInPlace() && std::filesystem::equivalent(file, studio.document.file(), unknown);
    const bool replaces = shown_ == Dialog::SaveAs && std::filesystem::exists(file, unknown) && !own;
    if (replaces && std::exchange(replaceAskedFor_, file) != file) {
        problem_ = file.filename().string() + " exists. Save again to replace it, if it is a raywalk scene.";
        return;
    }
    useFile(studio, file);
}

void FileBrowser::pollDesktop(Studio& studio) {
    const std::optional<DesktopFileDialog::Answer> answer = desktop_->poll();
    if (!answer) return;
    desktop_.reset();
    if (answer->failed) {
        problem_ = "The desktop's file dialog failed, so here is raywalk's own.";
    } else if (answer->file.empty()) {
        cancelDialog(studio);
    } else {
        question_.name = answer->file.string();
        replaceAskedFor_ = answer->file;
        accept(studio);
    }
}

void FileBrowser::drawPlaces(const Studio& studio) {
    std::error_code unknown;
    std::vector<std::pair<std::string, std::filesystem::path>> places{{"Home", typedPath("~")}};
    for (const char* name : {"Downloads", "Documents", "Desktop"}) places.emplace_back(name, typedPath("~") / name);
    places.emplace_back("This scene's", absolutePath(studio.document.file()).parent_path());
    for (const auto& [label, folder] : places) {
        if (!is_directory(folder, unknown)) continue;
        ImGui::SameLine();
        if (toggleButton(label.c_str(), false)) enter(folder);
    }
}

bool FileBrowser::drawEntries() {
    const auto named = std::ranges::find(entries_, question_.name, &Entry::name);
    const int rows = std::clamp(int(ImGui::GetIO().DisplaySize.y / ImGui::GetTextLineHeightWithSpacing()) - 9, 2, 14);
    const auto label = [&](std::size_t row) -> std::string {
        if (row >= entries_.size()) return "";
        const Entry& entry = entries_[row];
        if (!entry.isFile) return entry.name + "/";
        const std::string bytes = bytesText(entry.bytes);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const float right = corner.x + ImGui::GetContentRegionAvail().x;
        ImGui::GetWindowDrawList()->AddText({right - ImGui::CalcTextSize(bytes.c_str()).x, corner.y}, palette::kDim,
                                            bytes.c_str());
        return entry.name;
    };
    // Blank rows keep the dialog's size, so that nothing moves under the cursor between two clicks.
    const auto clicked =
        longList("##entries", std::max<std::size_t>(entries_.size(), rows), rows,
                 named == entries_.end() ? std::nullopt : std::optional<std::size_t>(named - entries_.begin()), label);
    if (!clicked || *clicked >= entries_.size()) return false;
    const Entry entry = entries_[*clicked];
    if (entry.isFile) return std::exchange(question_.name, entry.name) == entry.name;
    enter(question_.folder / entry.name);
    return false;
}

void FileBrowser::draw(Studio& studio) {
    if (std::exchange(shown_, studio.dialog) != studio.dialog) {
        desktop_.reset();
        if (browserTitle(shown_)) begin(studio);
    }
    if (desktop_) pollDesktop(studio);
    if (!beginDialog("Files", browserTitle(studio.dialog) != nullptr, scaled(desktop_ ? 340 : 620))) return;
    ImGui::AlignTextToFramePadding();
    text(question_.title, palette::kAccent);
    if (desktop_) {
        wrappedText("Choose the file in the window that has opened.");
    } else {
        drawPlaces(studio);
        wrappedText(question_.folder.string());
        bool accepts = drawEntries() && !question_.saves;
        if (std::exchange(wantsFocus_, false)) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-FLT_MIN);
        constexpr ImGuiInputTextFlags kFlags = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll;
        accepts = textInput("##name", question_.name, kFlags, "A name or a path") || accepts;
        if (!problem_.empty()) wrappedText(problem_, palette::kError);
        if (toggleButton(question_.saves ? "Save" : "Open", true, scaled(80)) || accepts) accept(studio);
        ImGui::SameLine();
    }
    if (toggleButton("Cancel", false, scaled(80))) cancelDialog(studio);
    ImGui::EndPopup();
}

}  // namespace raywalk
