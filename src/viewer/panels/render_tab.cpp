#include <fmt/core.h>

#include "engine/engine.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/parameter_form.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/operations.h"

namespace raywalk {
namespace {

// A plane that a file has slanted keeps its normal until an axis is chosen.
void sectionFields(Form& form, std::optional<Section>& section, const Aabb& bounds) {
    constexpr auto kSectionAxes = std::to_array<Named<int>>({{0, "x", "X"}, {1, "y", "Y"}, {2, "z", "Z"}});
    const Aabb box = bounds.empty() ? Aabb::around(vec3(0), vec3(1)) : bounds;
    if (bool cuts = section.has_value(); form.flag("Section", cuts))
        section = cuts ? std::optional(Section{.point = box.center(), .capped = true}) : std::nullopt;
    tooltip("Cuts away all that lies beyond a plane, to look inside.");
    if (!section) return;
    const vec3 along = glm::abs(section->normal);
    int axis = along.y >= std::max(along.x, along.z) ? 1 : along.x >= along.z ? 0 : 2;
    if (form.choice("Across", axis, kSectionAxes)) section->normal = mat3(1)[axis];
    form.slider("Cut at", section->point[axis], box.lower[axis], box.upper[axis], "%.4g");
    if (bool flipped = section->normal[axis] < 0; form.flag("Other side", flipped)) section->normal = -section->normal;
    form.flag("Fill the cut", section->capped);
}

void drawSettingsForm(Studio& studio) {
    RenderSettings settings = studio.scene().settings;
    Form form;
    parameterFields(form, settings, [&](const Parameter<RenderSettings>& row) {
        const std::string_view key = row.key;
        if (key == "section") {
            sectionFields(form, settings.section, studio.bounds());
        } else if (key == "depth") {
            if (bool isSet = settings.depth.has_value(); form.flag("Set the depth", isSet))
                settings.depth = isSet ? std::optional(settings.depthFor(false)) : std::nullopt;
            tooltip(row.description);
            parameterField(form, row, settings);
        } else if (key == "auto_exposure") {
            const bool before = settings.autoExposure;
            parameterField(form, row, settings);
            // The exposure adds to the meter's, and may be one that tamed a model's own lights.
            if (settings.autoExposure && !before) settings.exposureStops = 0;
        } else if (const int resting = restingSamples(settings); key == "samples" && resting != settings.samples) {
            parameterField(form, row, settings);
            Form::fact("", fmt::format("The window goes on to {}, for the noise.", resting));
        } else {
            return false;
        }
        return true;
    });
    if (form.changed()) studio.document.edit(form.changed()).settings = settings;
}

void drawViewForm(ViewOptions& view) {
    Form form;
    if (Backend backend = view.onCpu ? Backend::Cpu : Backend::Vulkan; form.choice("Back end", backend, kBackends)) {
        view.onCpu = backend == Backend::Cpu;
    }
    tooltip("What traces the rays: the Vulkan device, or the CPU reference.");
    form.choice("Show", view.show, kShows);
    tooltip("Shows something else than light, to check a model.");
    form.choice("Compare", view.comparison, kComparisons);
    tooltip("Traces each picture on both back ends.");
    form.slider("Frame rate", view.targetFps, 5, 144, "%.0f a second");
    tooltip("In motion, the resolution drops to hold this.");
    form.flag("Antialias", view.upscales);
    tooltip("Smooths and sharpens moving frames with earlier ones, and enlarges them if the device has the time.");
    form.flag("Filter noise", view.denoises);
    tooltip("Filters soft shadows, rough reflections and paths while samples are few. It fades out at rest.");
    form.flag("Reuse light", view.reusesLight);
    tooltip("Moving frames of the path tracer take light from earlier ones. The picture at rest never does.");
}

void drawFigures(const Status& status) {
    const Statistics& statistics = status.statistics;
    const RayCounts& rays = statistics.rays;
    const auto row = Form::fact;
    const auto fraction = [&](std::uint64_t count) {
        return 100.0 * double(count) / double(std::max<std::uint64_t>(rays.traced(), 1));
    };
    row("Device", statistics.device);
    row("Tracing", statistics.traversal + ", " + statistics.scheduler);
    row("Rays", fmt::format("{:.0f} % eye, {:.0f} % shadow, {:.0f} % bounced", fraction(rays.eye),
                            fraction(rays.shadow), fraction(rays.reflection + rays.refraction + rays.diffuse)));
    row("Building", fmt::format("{:.2f} s", statistics.buildSeconds));
    row("Compiling", fmt::format("{:.2f} s", statistics.compileSeconds));
    if (statistics.uploadedBytes > 0)
        row("Uploaded", fmt::format("{:.2f} MiB", double(statistics.uploadedBytes) / (1 << 20)));
    if (statistics.badSamples > 0) row("Bad samples", std::to_string(statistics.badSamples));
}

}  // namespace

void drawRenderTab(Studio& studio) {
    drawSettingsForm(studio);
    if (fold("This window")) drawViewForm(studio.view);
    if (fold("Figures")) drawFigures(studio.status);
}

}  // namespace raywalk
