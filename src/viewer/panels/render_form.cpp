#include "viewer/panels/render_form.h"

#include <algorithm>

#include <fmt/core.h>
#include <imgui_internal.h>

#include "core/limits.h"
#include "core/platform_paths.h"
#include "core/text.h"
#include "viewer/panels/form.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/render_job.h"
#include "viewer/studio/saving.h"

namespace raywalk {
namespace {

struct SizePreset {
    const char* label;
    Size size;
};

constexpr auto kSizePresets = std::to_array<SizePreset>({
    {"Small, 640 × 360", {640, 360}},
    {"HD, 1280 × 720", {1280, 720}},
    {"Full HD, 1920 × 1080", {1920, 1080}},
    {"4K, 3840 × 2160", {3840, 2160}},
    {"Square, 1080 × 1080", {1080, 1080}},
    {"Large square, 2048 × 2048", {2048, 2048}},
    {"Portrait, 1080 × 1350", {1080, 1350}},
    {"A4 at 300 dpi, 3508 × 2480", {3508, 2480}},
});

// Each key is an extension.
constexpr auto kStillFormats = std::to_array<Named<int>>({{0, ".png", "PNG"}, {1, ".jpg", "JPEG"}, {2, ".exr", "EXR"}});
constexpr auto kFilmFormats = std::to_array<Named<int>>({
    {0, ".mp4", "MP4"},
    {1, ".webm", "WebM, which keeps alpha"},
    {2, ".mov", "MOV, which keeps alpha"},
    {3, ".gif", "GIF"},
    {4, ".png", "A PNG for each frame"},
});

bool isOffered(Studio& studio, RenderKind kind) {
    if (kind == RenderKind::Path) return studio.scene().cameraPath.keys.size() > 1;
    return kind != RenderKind::Animation || !studio.clips().clips().empty();
}

void kindButtons(Studio& studio, Form& form) {
    constexpr std::array kHelp{"One picture.", "One turn, as a video.",
                               "A video along the camera's path. To make one, press K at each stop.",
                               "A video of one of the model's clips, if it has any."};
    RenderOrder& order = studio.renderOrder;
    if (!isOffered(studio, order.kind)) order.kind = RenderKind::Still;
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float width = (ImGui::GetContentRegionAvail().x + gap) / kRenderKinds.size() - gap;
    for (const Named<RenderKind>& kind : kRenderKinds) {
        if (kind.value != RenderKind::Still) ImGui::SameLine(0, gap);
        ImGui::BeginDisabled(!isOffered(studio, kind.value));
        const bool chosen = toggleButton(kind.label, order.kind == kind.value, width);
        ImGui::EndDisabled();
        tooltip(kHelp.at(std::size_t(kind.value)));
        if (!chosen) continue;
        order.kind = kind.value;
        order.frames.reset();
        suggestOutput(studio);
        form.markChanged(kind.label);
    }
}

void clipFields(Studio& studio, Form& form) {
    ClipPlayer& player = studio.clips();
    std::vector<std::string> labels;
    for (const ClipInfo& clip : player.clips()) labels.push_back(fmt::format("{}, {:.2f} s", clip.name, clip.seconds));
    std::vector<Named<int>> rows;
    rows.reserve(labels.size());
    for (const std::string& label : labels) rows.push_back({int(rows.size()), "", label.c_str()});
    int clip = player.clipTime().clip.value_or(0);
    if (form.choice("Clip", clip, rows)) player.choose(clip);
    form.count("Repeats", studio.renderOrder.repeats, 1, 1000);
    tooltip("How many times the clip plays.");
}

void filmFields(Studio& studio, Form& form) {
    RenderOrder& order = studio.renderOrder;
    const int before = wholeFrameCount(studio);
    if (order.kind == RenderKind::Turntable) {
        form.choice("Turn", order.turn, kTurns);
        tooltip(
            "If the model turns, the light stays as you see it. If the camera goes round, it passes the dark side.");
        form.slider("Seconds", order.turntableSeconds, 0.1f, 30, "%.1f");
    }
    if (order.kind == RenderKind::Animation) clipFields(studio, form);
    constexpr auto kRates =
        std::to_array<Named<float>>({{12, "", "12"}, {24, "", "24"}, {25, "", "25"}, {30, "", "30"}, {60, "", "60"}});
    std::vector rates(kRates.begin(), kRates.end());
    const std::string own = fmt::format("{:g}", studio.scene().cameraPath.framesPerSecond);
    if (std::ranges::count(rates, studio.scene().cameraPath.framesPerSecond, &Named<float>::value) == 0)
        rates.push_back({studio.scene().cameraPath.framesPerSecond, "", own.c_str()});
    form.choice("Frame rate", order.framesPerSecond, rates);

    const int whole = wholeFrameCount(studio);
    int frames = order.motion().turntableFrames.value_or(whole);
    if (whole != before || (order.frames && order.frames->last >= whole)) order.frames.reset();
    if (order.kind != RenderKind::Turntable) {
        const FrameRange range = order.frames.value_or(FrameRange{0, whole - 1});
        vec2 ends = vec2(range.first, range.last.value_or(0)) / order.framesPerSecond;
        if (form.interval("From, to", ends, 0.01f, float(whole - 1) / order.framesPerSecond))
            order.frames = {int(std::lround(ends.x * order.framesPerSecond)),
                            int(std::lround(ends.y * order.framesPerSecond))};
        tooltip("The stretch to render, in seconds.");
        frames = range.last.value_or(0) - range.first + 1;
    }
    Form::fact("Length", fmt::format("{:.2f} s, {}", float(frames) / order.framesPerSecond,
                                     counted(std::size_t(frames), "frame")));
}

void sizeFields(Studio& studio, Form& form) {
    Size size = studio.outputSize();
    std::vector<Named<int>> rows;
    rows.reserve(kSizePresets.size() + 1);
    for (const SizePreset& preset : kSizePresets) rows.push_back({int(rows.size()), "", preset.label});
    auto preset = int(std::ranges::find(kSizePresets, size, &SizePreset::size) - kSizePresets.begin());
    if (preset == std::ssize(kSizePresets)) rows.push_back({preset, "", "Your own"});
    if (form.choice("Size", preset, rows) && preset < std::ssize(kSizePresets))
        size = kSizePresets.at(std::size_t(preset)).size;
    form.count("Width", size.width, 1, limits::kPictureSide);
    form.count("Height", size.height, 1, limits::kPictureSide);
    if (size == studio.outputSize() || size.area() > limits::kPicturePixels) return;
    studio.renderOrder.size = size;
    studio.view.cropFrame = true;
}

void outputFields(Studio& studio, Form& form) {
    RenderOrder& order = studio.renderOrder;
    using Formats = std::span<const Named<int>>;
    const Formats formats = order.kind == RenderKind::Still ? Formats(kStillFormats) : Formats(kFilmFormats);
    std::filesystem::path file = order.output;
    auto format =
        int(std::ranges::find(formats, lowerCase(file.extension().string()), &Named<int>::key) - formats.begin());
    if (form.choice("Format", format, formats))
        order.output = unusedFileName(order.outputFile().replace_extension(formats[std::size_t(format)].key)).string();
    Form::fact("Folder", order.outputFile().parent_path().string());
    Form::beginRow("File name");
    ImGui::SetNextItemWidth(-scaled(84));
    const bool isTyping = ImGui::GetActiveID() == ImGui::GetID("##field");
    std::string name = file.filename().string();
    const bool typed = textInput("##field", name);
    if (!isTyping && !typed) order.typedIn = file.parent_path();
    if (typed) order.output = (order.typedIn / typedPath(name)).string();
    ImGui::SameLine();
    if (toggleButton("Browse...", false, -FLT_MIN)) studio.dialog = Dialog::ChooseOutput;
    form.endRow("File name", typed);
}

}  // namespace

void suggestOutput(Studio& studio) {
    RenderOrder& order = studio.renderOrder;
    std::filesystem::path file =
        order.output.empty() ? absolutePath(studio.document.file().filename()) : order.outputFile();
    file.replace_extension(order.kind == RenderKind::Still      ? ".png"
                           : studio.scene().settings.hasAlpha() ? ".webm"
                                                                : ".mp4");
    order.output = unusedFileName(file).string();
}

bool drawRenderForm(Studio& studio) {
    RenderOrder& order = studio.renderOrder;
    Form form;
    kindButtons(studio, form);
    if (order.kind != RenderKind::Still) filmFields(studio, form);
    sizeFields(studio, form);
    form.choice("Quality", order.quality, kQualities);
    tooltip("The first renders just what the window shows. The others trace paths, which adds the light that bounces.");
    outputFields(studio, form);
    return form.changed() != nullptr;
}

}  // namespace raywalk
