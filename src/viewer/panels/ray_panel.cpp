#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "core/limits.h"
#include "image/srgb.h"
#include "scene/graph/edits.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/views.h"
#include "viewer/tools/ray_lines.h"

namespace raywalk {
namespace {

constexpr float kMaxRayRows = 12;
constexpr float kMinRayRows = 3;

// One place in the tree. A back end that traced no ray there has null.
struct RayRow {
    const RayRecord* vulkan = nullptr;
    const RayRecord* cpu = nullptr;
    bool diverges = false;

    [[nodiscard]] const RayRecord& either() const { return vulkan ? *vulkan : *cpu; }
};

std::vector<RayRow> pairedRays(const Inspection& inspection, bool withShadows) {
    const auto& vulkan = inspection.vulkan.rays;
    const auto& cpu = inspection.cpu.rays;
    const std::size_t parting = inspection.parting ? inspection.parting->ray : SIZE_MAX;
    std::unordered_map<std::uint32_t, std::size_t> cpuIndex;
    for (std::size_t index = 0; index < cpu.size(); ++index) cpuIndex.emplace(cpu[index].id, index);

    // Both trees are in the same order, so rays that only the CPU has fit in before the next that both have.
    std::vector<RayRow> rows;
    std::size_t next = 0;
    for (std::size_t index = 0; index <= vulkan.size(); ++index) {
        const auto twin = index < vulkan.size() ? cpuIndex.find(vulkan[index].id) : cpuIndex.end();
        const bool paired = twin != cpuIndex.end() && twin->second >= next;
        const std::size_t upTo = paired ? twin->second : index == vulkan.size() ? cpu.size() : next;
        while (next < upTo) rows.push_back({nullptr, &cpu[next++]});
        if (index < vulkan.size()) rows.push_back({&vulkan[index], paired ? &cpu[next++] : nullptr});
    }
    if (parting < rows.size()) rows[parting].diverges = true;
    if (!withShadows)
        std::erase_if(rows, [](const RayRow& row) { return !row.diverges && row.either().kind == RayKind::Shadow; });
    return rows;
}

float channelSum(vec3 color) {
    return color.r + color.g + color.b;
}

std::string hitText(const Scene& scene, const RayRecord& ray) {
    if (ray.kind == RayKind::Shadow) {
        const std::string light =
            std::size_t(ray.light) < scene.lights.size() ? lightLabel(scene, ray.light) : "a source of light";
        return (ray.hit ? "blocked from " : "reaches ") + light;
    }
    const std::string end =
        ray.hit && std::size_t(ray.object) < scene.nodes.size() ? objectLabel(scene, ray.object) : "sky";
    return ray.scatteredAt ? fmt::format("scatters at {:.3g}, before {}", *ray.scatteredAt, end) : end;
}

// Every surface has an index, but it matters only where light can pass or Fresnel's law sets the reflection.
std::string indicesText(const Scene& scene, const RayRecord& ray) {
    if (!ray.hit || ray.kind == RayKind::Shadow || std::size_t(ray.material) >= scene.materials.size()) return "";
    const Material& material = scene.materials[ray.material];
    const bool matters = material.kind == MaterialKind::Pbr
                             ? material.pbr.metallic < 1
                             : material.classic.transmit != vec3(0) || material.classic.fresnel != Fresnel::None;
    return matters ? fmt::format("{:.3g} to {:.3g}", ray.iorBefore, ray.iorAfter) : "";
}

void colorChip(vec3 light) {
    light = glm::clamp(light, 0.0f, 1.0f);
    const vec3 shown(srgbFromLinear(light.r), srgbFromLinear(light.g), srgbFromLinear(light.b));
    const float side = ImGui::GetTextLineHeight();
    ImGui::ColorButton("##chip", {shown.r, shown.g, shown.b, 1}, ImGuiColorEditFlags_NoTooltip, {side, side});
    ImGui::SameLine();
}

void cell(const std::string& content, ImU32 color = palette::kText) {
    ImGui::TableNextColumn();
    text(content, color);
}

void fractionCell(const RayRecord* ray, const RayTree& tree, ImU32 color) {
    ImGui::TableNextColumn();
    if (!ray || channelSum(ray->contribution) == 0) return;
    const float fraction = channelSum(ray->contribution) / std::max(channelSum(tree.color), 1e-20f);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x * glm::clamp(fraction, 0.0f, 1.0f);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + width, corner.y + ImGui::GetTextLineHeight()},
                                              faded(palette::kAccent, 0.35f));
    text(fmt::format("{:.1f} %", 100 * fraction), color);
}

void drawRayDetails(const RayRow& row) {
    constexpr std::pair<const char*, vec3 RayRecord::*> kFields[] = {{"Origin", &RayRecord::origin},
                                                                     {"Direction", &RayRecord::direction},
                                                                     {"Normal", &RayRecord::normal},
                                                                     {"Weight", &RayRecord::weight},
                                                                     {"Adds", &RayRecord::contribution}};
    ImGui::BeginTooltip();
    ImGui::BeginGroup();
    text(fmt::format("Depth {}", row.either().depth), palette::kDim);
    for (const auto& [name, field] : kFields) text(name, palette::kDim);
    ImGui::EndGroup();
    for (const auto& [backend, ray] : {std::pair("Vulkan", row.vulkan), std::pair("CPU", row.cpu)}) {
        if (!ray) continue;
        ImGui::SameLine(0, scaled(16));
        ImGui::BeginGroup();
        text(backend, palette::kAccent);
        for (const auto& [name, field] : kFields) {
            const vec3 value = ray->*field;
            text(fmt::format("{:.5g}, {:.5g}, {:.5g}", value.x, value.y, value.z));
        }
        ImGui::EndGroup();
    }
    ImGui::EndTooltip();
}

void drawRayRow(Studio& studio, const RayRow& row) {
    const Inspection& inspection = *studio.inspection;
    const Scene& scene = *inspection.scene;
    const RayRecord& ray = row.either();
    const bool shadow = ray.kind == RayKind::Shadow;
    ImGui::TableNextRow();
    if (row.diverges) ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, faded(palette::kParting, 0.3f));
    ImGui::TableNextColumn();
    const float left = ImGui::GetCursorPosX();
    if (ImGui::Selectable("##ray", studio.markedRay == ray.id, ImGuiSelectableFlags_SpanAllColumns)) {
        studio.markedRay = studio.markedRay == ray.id ? std::nullopt : std::optional(ray.id);
    }
    if (ImGui::IsItemHovered()) drawRayDetails(row);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + scaled(9) * float(std::min(ray.depth - 1 + int(shadow), 8)));
    text(std::string(rayKindName(ray.kind)), rayColor(ray.kind));

    const bool onSurface = ray.hit && !shadow;
    cell(row.vulkan ? hitText(scene, ray) : "not traced",
         row.vulkan && !(shadow && ray.hit) ? palette::kText : palette::kDim);
    cell(onSurface && std::size_t(ray.material) < scene.materials.size() ? materialLabel(scene, ray.material) : "");
    cell(std::isfinite(ray.distance) ? fmt::format("{:.4g}", ray.distance) : "");
    cell(indicesText(scene, ray));
    cell(fmt::format("{:.3f}", channelSum(ray.weight) / 3));
    fractionCell(row.vulkan, inspection.vulkan, palette::kText);
    cell(row.cpu ? hitText(scene, *row.cpu) : "not traced", palette::kDim);
    fractionCell(row.cpu, inspection.cpu, palette::kDim);
}

// Brings the ray where the back ends part into view, once for each inspection.
void scrollToParting(const std::vector<RayRow>& rows, const InspectedSample& of, float rowHeight) {
    const auto mark = int(pixelId(of.pixel.x, of.pixel.y) * 31U + std::uint32_t(of.sample));
    if (std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("shown"), -1), mark) == mark) return;
    const auto parting = std::ranges::find_if(rows, &RayRow::diverges);
    ImGui::SetScrollY(parting == rows.end() ? 0 : std::max(float(parting - rows.begin()) - 2, 0.0f) * rowHeight);
}

// The table ends `room` below the panel's top, unless that leaves it too few rows.
void drawRayTable(Studio& studio, float room) {
    const std::vector<RayRow> rows = pairedRays(*studio.inspection, studio.view.shadowRays);
    const float rowHeight = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
    const float fitting =
        std::floor((room - ImGui::GetCursorPosY() - ImGui::GetStyle().WindowPadding.y) / rowHeight) - 1;
    const float shown = std::min(float(rows.size()), std::clamp(fitting, kMinRayRows, kMaxRayRows));
    constexpr std::pair<const char*, float> kColumns[] = {{"Ray", 15},        {"Vulkan's hit", 14}, {"Material", 9},
                                                          {"Distance", 7.5f}, {"Indices", 7.5f},    {"Weight", 6.5f},
                                                          {"Share", 6},       {"CPU's hit", 14},    {"Share##cpu", 6}};
    if (!ImGui::BeginTable("Rays", std::size(kColumns), ImGuiTableFlags_ScrollY | ImGuiTableFlags_BordersInnerV,
                           {0, rowHeight * (shown + 1) + 2}))
        return;
    for (const auto& [name, weight] : kColumns)
        ImGui::TableSetupColumn(name, ImGuiTableColumnFlags_WidthStretch, weight);
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableHeadersRow();
    scrollToParting(rows, studio.inspection->of, rowHeight);
    ImGuiListClipper clipper;
    clipper.Begin(int(rows.size()), rowHeight);
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            ImGui::PushID(index);
            drawRayRow(studio, rows[index]);
            ImGui::PopID();
        }
    }
    ImGui::EndTable();
}

void drawVerdict(const Inspection& inspection) {
    for (const auto& [name, tree] : {std::pair("Vulkan", &inspection.vulkan), std::pair("CPU", &inspection.cpu)}) {
        ImGui::PushID(name);
        colorChip(tree->color);
        ImGui::PopID();
        text(fmt::format("{} {:.4f}, {:.4f}, {:.4f}", name, tree->color.r, tree->color.g, tree->color.b));
        ImGui::SameLine(0, scaled(16));
    }
    if (inspection.parting) ImGui::NewLine();
    const std::size_t count = inspection.vulkan.rays.size();
    if (const auto& parting = inspection.parting) {
        wrappedText(fmt::format("They part at ray {}: {}", parting->ray + 1, parting->cause), palette::kParting);
    } else {
        const bool cut = inspection.vulkan.truncated || inspection.cpu.truncated;
        wrappedText(
            count == 1 ? "They agree" : fmt::format("They agree on {} {} rays", cut ? "the first" : "all", count),
            palette::kGood);
    }
}

// Returns whether the panel was closed.
bool drawRayControls(Studio& studio) {
    InspectedSample& inspected = *studio.inspected;
    ImGui::AlignTextToFramePadding();
    text(fmt::format("Pixel {}, {}", inspected.pixel.x, inspected.pixel.y), palette::kAccent);
    ImGui::SameLine(0, scaled(16));
    text("Sample", palette::kDim);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(scaled(100));
    if (ImGui::InputInt("##sample", &inspected.sample))
        inspected.sample = std::clamp(inspected.sample, 0, limits::kSamples - 1);
    ImGui::SameLine(0, scaled(16));
    if (ImGui::Button("From the side")) viewRaysFromSide(studio);
    ImGui::SameLine();
    if (ImGui::Button("From the eye")) jumpTo(studio, studio.inspectedFrom);
    ImGui::SameLine();
    if (toggleButton("Shadow rays", studio.view.shadowRays)) studio.view.shadowRays = !studio.view.shadowRays;
    ImGui::SameLine();
    return ImGui::Button("Close");
}

}  // namespace

void drawRayPanel(Studio& studio, float right, float bottom) {
    if (!studio.inspected) return;
    const float width = std::clamp(right - panelMargin(), scaled(200), scaled(1000));
    const float height = ImGui::GetIO().DisplaySize.y;
    const float top = panelMargin() + stripHeight() + std::round(scaled(6));
    bottom -= std::round(scaled(6));
    float room = 0.4f * height;
    bool onTop = false;
    // Until the camera leaves, the panel keeps clear of the pixel that was clicked.
    if (studio.scene().camera == studio.inspectedFrom) {
        const float pixel = height * float(studio.inspected->pixel.y) / float(studio.inspected->size.height);
        onTop = bottom - pixel < std::min(room, pixel - top);
        room = std::min(room, (onTop ? pixel - top : bottom - pixel) - scaled(24));
    }
    beginPanel("Ray tree", {panelMargin(), onTop ? top : bottom}, {0, onTop ? 0.0f : 1.0f}, {width, 0});
    const bool closes = drawRayControls(studio);
    if (studio.inspection) {
        drawVerdict(*studio.inspection);
        drawRayTable(studio, room);
    } else {
        wrappedText("Recording the rays on both back ends. The first time, this compiles a shader.");
    }
    ImGui::End();
    if (closes) studio.stopInspecting();
}

}  // namespace raywalk
