#include "cli/option_groups.h"

#include <fmt/core.h>
#include "cli/option_values.h"
#include "core/error.h"
#include "core/limits.h"
#include "core/overloaded.h"
#include "core/text.h"

namespace raywalk {
namespace {

using Text = std::string_view;

// Lists one spelling of each value in an enumeration's table, and takes both.
template <typename Table, typename Store>
OptionSpec choiceOption(std::string name, const Table& table, std::string help, Store store) {
    std::string value;
    std::vector<std::string> choices;
    for (const auto& row : table) {
        choices.emplace_back(row.shortKey ? row.shortKey : row.key);
        value += (value.empty() ? "" : "|") + choices.back();
    }
    const auto apply = [&table, choices, store](Options& o, Text text) {
        const auto byKey = std::ranges::find(table, lowerCase(text), &Table::value_type::key);
        store(o, (byKey != table.end() ? *byKey : table[parseChoice(text, choices)]).value);
    };
    return {std::move(name), value, std::move(help), apply, choices};
}

// A colour gives two settings.
void setBackground(Options& options, Text text) {
    GivenSettings& given = options.scene.settings;
    given.forget(&RenderSettings::backgroundColor);
    if (const auto named = std::ranges::find(kBackgrounds, lowerCase(text), &Named<Background>::key);
        named != kBackgrounds.end()) {
        given.set(&RenderSettings::background, named->value);
    } else if (const std::optional<vec3> color = parseColor(text)) {
        given.set(&RenderSettings::background, Background::Color).set(&RenderSettings::backgroundColor, *color);
    } else {
        throw InputError("expected sky, transparent, blurred, or a colour such as white, #f0f0f0 or 0.8,0.8,0.9");
    }
}

template <typename Owner>
void parseValue(const Parameter<Owner>& row, Text text, const ValuePointer& place) {
    const auto whole = [&] { return parseWhole(text, std::int64_t(row.range.min), std::int64_t(row.range.max)); };
    const auto number = [&] {
        return row.flag.takesMinutes ? parseHours(text, row.range) : parseNumber(text, row.range);
    };
    const auto unknown = [&] { return std::logic_error(fmt::format("{} has no parser", row.flag.name)); };
    const Overloaded parse{
        [&](bool* value) { *value = true; },
        [&](int* value) { *value = int(whole()); },
        [&](std::uint32_t* value) { *value = std::uint32_t(whole()); },
        [&](std::optional<int>* value) { *value = int(whole()); },
        [&](float* value) { *value = number(); },
        [&](std::optional<float>* value) { *value = number(); },
        [&](vec3* value) {
            *value = parsePoint(text);
            if (row.semantic == Semantic::Direction && *value == vec3(0)) throw InputError("expected a direction");
        },
        [&](CompoundPointer value) {
            if (auto* size = value.as<Size>()) {
                *size = parseSize(text);
            } else if (auto* section = value.as<std::optional<Section>>()) {
                *section = parseSection(text);
            } else {
                throw unknown();
            }
        },
        [&](auto) { throw unknown(); },
    };
    std::visit(parse, place);
}

// Marks a row as given in the options, and returns where its value goes.
template <typename Owner>
using PlaceOfRow = ValuePointer (*)(Options&, const Parameter<Owner>&);

template <typename Owner>
OptionSpec optionOfRows(std::span<const Parameter<Owner>> rows, PlaceOfRow<Owner> placeOf) {
    const Parameter<Owner>& first = rows.front();
    std::string help = first.flag.help ? first.flag.help : first.description;
    if (help.ends_with('.')) help.pop_back();
    if (!first.member.names().empty()) {
        return choiceOption(first.flag.name, first.member.names(), help, [&first, placeOf](Options& o, int chosen) {
            std::get<ChoicePointer>(placeOf(o, first)).set(chosen);
        });
    }
    const auto apply = [rows, placeOf](Options& o, Text text) {
        for (const Parameter<Owner>& row : rows) {
            const std::size_t end = &row == &rows.back() ? text.size() : text.find(',');
            if (end == Text::npos) throw InputError(fmt::format("expected {}", rows.front().flag.value));
            parseValue(row, text.substr(0, end), placeOf(o, row));
            text.remove_prefix(std::min(end + 1, text.size()));
        }
    };
    return {first.flag.name, first.flag.value, help, apply};
}

// Adds the flags of a table of parameters.
template <typename Owner>
void addFlags(OptionGroup& group, PlaceOfRow<Owner> placeOf, Invalidates kind = Invalidates::Sampling) {
    const Parameters<Owner>& rows = Owner::parameters();
    for (auto first = rows.begin(), end = first; first != rows.end(); first = end) {
        ++end;
        if (!first->flag.name || first->invalidates != kind) continue;
        while (end != rows.end() && end->flag.name && Text(end->flag.name) == first->flag.name) ++end;
        group.options.push_back(optionOfRows<Owner>({first, end}, placeOf));
    }
}

// For a flag with a spelling that its rows cannot describe.
void replaceParser(OptionGroup& group, const CommandFlag& flag, void (*apply)(Options&, Text)) {
    for (OptionSpec& option : group.options) {
        if (option.name == flag.name) option = {flag.name, flag.value, option.help, apply};
    }
}

template <typename Value>
Value& madeIfMissing(std::optional<Value>& value) {
    return value ? *value : value.emplace();
}

}  // namespace

OptionGroup settingOptions(Invalidates kind) {
    OptionGroup group{kind == Invalidates::Sampling  ? "Sampling"
                      : kind == Invalidates::Display ? "Display"
                                                     : "Staging"};
    addFlags<RenderSettings>(group, [](Options& o, const auto& row) { return o.scene.settings.give(row); }, kind);
    replaceParser(group, parameterOf(&RenderSettings::background).flag, setBackground);
    return group;
}

OptionGroup cameraOptions() {
    OptionGroup group{"Camera"};
    group.options.push_back({"--camera", "N|NAME", "One of the file's cameras or bookmarks; N counts from 0",
                             [](Options& o, Text text) { o.scene.camera = text; }});
    addFlags<Camera>(group, [](Options& o, const auto& row) { return o.scene.cameraValues.give(row); });
    group.options.push_back(choiceOption("--view", kAxisViews, "Look along an axis, in a parallel projection",
                                         [](Options& o, AxisView chosen) { o.scene.view = chosen; }));
    return group;
}

OptionGroup daylightOptions() {
    OptionGroup group{"Daylight"};
    addFlags<SunAngles>(group, [](Options& o, const auto& row) { return row.member.in(madeIfMissing(o.scene.sun)); });
    addFlags<PlaceAndTime>(group,
                           [](Options& o, const auto& row) { return row.member.in(madeIfMissing(o.scene.when)); });
    replaceParser(group, parameterOf(&PlaceAndTime::month).flag,
                  [](Options& o, Text text) { parseDate(text, madeIfMissing(o.scene.when)); });
    return group;
}

// clang-format off
OptionGroup sceneOptions() {
    return {"Scene", {
        {"--set", "PATH=VALUE", "Change any value of the native form, such as lights.0.intensity=3; may be repeated",
         [](Options& o, Text text) { o.scene.assignments.emplace_back(text); }},
        {"--scene", "N|NAME", "One of a glTF file's scenes; N counts from 0",
         [](Options& o, Text text) { o.scene.modelScene = text; }},
        {"--variant", "NAME", "One of a glTF file's material variants",
         [](Options& o, Text text) { o.scene.variant = text; }},
        {"--animation", "N|NAME", "Pose the scene by this clip, or with --frames or --video render it; N counts from 0",
         [](Options& o, Text text) { o.scene.animation = text; }},
        {"--at", "SECONDS", "The moment of that clip, or of the first",
         [](Options& o, Text text) { o.scene.at = parseNumber(text, kNotNegative); }},
        choiceOption("--up-axis", kUpAxes, "Which of the model's axes is up; it is turned so that y is",
                     [](Options& o, UpAxis chosen) { o.scene.upAxis = chosen; }),
        {"--hide", "NAME", "Leave out the objects and parts of this name; may be repeated",
         [](Options& o, Text text) { o.scene.hidden.emplace_back(text); }},
        {"--isolate", "NAME", "Leave out all but those; may be repeated",
         [](Options& o, Text text) { o.scene.isolated.emplace_back(text); }},
        {"--studio", "", "Use the light, floor, background and tone map with which the window opens a bare model",
         [](Options& o, Text) { o.scene.studio = true; }},
        {"--environment", "none|studio|FILE", "Replace the sky and the default light",
         [](Options& o, Text text) { o.scene.environment = text; }},
        choiceOption("--course-order", kCourseOrders, "Course files: the order of arguments",
                     [](Options& o, CourseOrder chosen) { o.scene.course.order = chosen; }),
        {"--two-sided", "", "Course files: light triangles from both sides",
         [](Options& o, Text) { o.scene.course.twoSided = true; }},
        {"--shift-seam", "", "Course files: turn the textures of spheres by half a turn",
         [](Options& o, Text) { o.scene.course.shiftSeam = true; }},
    }};
}

OptionSpec deviceOption() {
    return {"--device", "N|NAME", "A Vulkan device's number, part of its name, its UUID, or gpu:N",
            [](Options& o, Text text) { o.engine.device = text; }};
}

OptionGroup backendOptions() {
    return {"Back end", {
        choiceOption("--backend", kBackends, "What traces the rays; vulkan and cpu never fall back",
                     [](Options& o, Backend chosen) { o.engine.backend = chosen; }),
        deviceOption(),
        choiceOption("--traversal", kTraversals, "Our own BVH, or the device's ray queries",
                     [](Options& o, Traversal chosen) { o.engine.traversal = chosen; }),
        choiceOption("--scheduler", kSchedulers, "Runs a sample in one kernel, or in one for each stage", [](Options& o, Scheduler chosen) { o.engine.scheduler = chosen; }),
        {"--shader-dir", "FOLDER", "Read the shaders from there; the window reloads them when they are saved",
         [](Options& o, Text text) { o.engine.shaderFolder = text; }},
        threadsOption(),
    }};
}

OptionGroup motionOptions() {
    return {"Motion", {
        {"--target-fps", "N", "The frame rate to hold while moving (30)",
         [](Options& o, Text text) { o.targetFps = parseNumber(text, 1, 1000); }},
        choiceOption("--mode", kMoveModes, "How the camera moves at first",
                     [](Options& o, MoveMode chosen) { o.scene.moveMode = chosen; }),
    }};
}

OptionGroup terminalOptions() {
    return {"Terminal", {
        choiceOption("--style", kTerminalStyles, "Coloured half blocks, distance, or plain text",
                     [](Options& o, TerminalStyle chosen) { o.style = chosen; }),
        choiceOption("--colors", kColorDepths, "How many colours the terminal has, if it does not tell",
                     [](Options& o, ColorDepth chosen) { o.colors = chosen; }),
        {"--once", "", "Print one frame and exit", [](Options& o, Text) { o.once = true; }},
    }};
}

OptionGroup batchOptions() {
    return {"Batch", {
        {"--time", "SECONDS", "End on time with a whole picture; also 5m or 8h",
         [](Options& o, Text text) { o.batch.criteria.seconds = parseDuration(text); }},
        {"--noise", "LEVEL", "Sample until the noise is this fraction of white, such as 0.01",
         [](Options& o, Text text) { o.batch.criteria.noise = float(parseNumber(text, 1e-6, 1)); }},
        {"--region", "X,Y,W,H", "Render only this crop",
         [](Options& o, Text text) { o.batch.criteria.subset.region = parseRegion(text); }},
        {"--part", "K/N", "Render part K of N, from 1, as a file for merge",
         [](Options& o, Text text) {
             const ivec2 shard = parseShard(text);
             o.batch.criteria.subset = {o.batch.criteria.subset.region, shard.x, shard.y};
             o.batch.writesShard = true;
         }},
        {"--checkpoint", "FILE", "Save the progress there, now and then and when interrupted",
         [](Options& o, Text text) { o.batch.checkpoint.file = text; }},
        {"--checkpoint-every", "SECONDS", "The time between checkpoints (60)",
         [](Options& o, Text text) { o.batch.checkpoint.everySeconds = parseDuration(text); }},
        {"--resume", "", "Go on from the checkpoint, if there is one",
         [](Options& o, Text) { o.batch.checkpoint.resume = true; }},
        {"--frames", "A-B|all", "Render these frames of the camera path or the clip, from 0, and skip those already done",
         [](Options& o, Text text) { o.batch.frames = parseFrames(text); }},
        {"--turntable", "N", "Use one turn round the scene, in N frames, as the path",
         [](Options& o, Text text) { o.batch.motion.turntableFrames = int(parseWhole(text, 1, 1'000'000)); }},
        choiceOption("--turn", kTurns, "What --turntable turns; under model the light stays with the camera (camera)",
                     [](Options& o, Turn chosen) { o.batch.motion.turn = chosen; }),
        {"--repeat", "N", "Play the clip that many times in a row (1)",
         [](Options& o, Text text) { o.batch.motion.repeats = int(parseWhole(text, 1, 1000)); }},
        {"--video", "FILE", "Pipe the frames to ffmpeg, which writes this video",
         [](Options& o, Text text) { o.batch.video = text; }},
    }};
}

OptionGroup diffOptions() {
    return {"Comparison", {
        {"--max-mean", "LEVELS", "The largest mean error that passes, in levels of 255 (1, beyond any noise)",
         [](Options& o, Text text) { o.diff.limits.maxMeanError = parseNumber(text, 0, 255); }},
        {"--max-outliers", "FRACTION", "The largest fraction of outliers that passes (0.005, beyond any noise)",
         [](Options& o, Text text) { o.diff.limits.maxOutlierFraction = parseNumber(text, 0, 1); }},
        {"--outlier-levels", "LEVELS", "A pixel is an outlier if a channel differs by more (16)",
         [](Options& o, Text text) { o.diff.limits.outlierLevels = int(parseWhole(text, 0, 255)); }},
        {"--min-psnr", "DECIBELS", "The lowest peak signal-to-noise ratio that passes (0)",
         [](Options& o, Text text) { o.diff.limits.minPsnr = parseNumber(text, 0, 1000); }},
        {"--references", "FOLDER", "Compare each scene's picture with NAME.png there, not with the other back end's",
         [](Options& o, Text text) { o.diff.references = text; }},
        {"--html", "FILE", "Write one report, with every picture in it",
         [](Options& o, Text text) { o.diff.html = text; }},
    }};
}

OptionGroup pixelOptions() {
    return {"Ray tree", {
        {"--pixel", "X,Y", "From the top-left corner; required", [](Options& o, Text text) { o.pixel = parsePixel(text); }},
        {"--sample", "N", "Which of the pixel's samples, from 0",
         [](Options& o, Text text) { o.sample = int(parseWhole(text, 0, limits::kSamples)); }},
    }};
}
// clang-format on

OptionSpec outputOption(std::string help) {
    return {"--output", "FILE", std::move(help), [](Options& o, Text text) { o.output = text; }, {}, "-o"};
}

OptionSpec sampleMapOption() {
    return {"--sample-map", "FILE", "Also write a picture of how many samples each pixel took",
            [](Options& o, Text text) { o.sampleMap = text; }};
}

OptionSpec layersOption() {
    return {"--layers", "", "Add albedo, normal and depth layers to an EXR", [](Options& o, Text) { o.layers = true; }};
}

OptionSpec aovOption() {
    const auto add = [](Options& o, Text list) {
        for (std::size_t begin = 0, end = 0; begin <= list.size(); begin = end + 1) {
            end = std::min(list.find(',', begin), list.size());
            o.aovs.push_back(aovNamed(list.substr(begin, end - begin)));
        }
    };
    return {"--aov", "LIST",
            "Add ground truth to an EXR: z, position, normal, albedo, object_id, part_id, material_id, motion", add};
}

OptionSpec denoiserOption() {
    return choiceOption("--denoiser", kDenoisers,
                        "Denoise with this filter; auto is Open Image Denoise if this build has it",
                        [](Options& o, Denoiser chosen) {
                            o.denoiser = chosen;
                            o.scene.settings.set(&RenderSettings::denoise, true);
                        });
}

OptionSpec statsOption() {
    return {"--stats", "FILE", "Write times and ray counts as JSON on exit",
            [](Options& o, Text text) { o.stats = text; }};
}

OptionSpec jsonOption() {
    return {"--json", "", "Print JSON", [](Options& o, Text) { o.json = true; }};
}

OptionSpec quietOption() {
    return {"--quiet", "", "Say nothing but warnings and errors", [](Options& o, Text) { o.quiet = true; }, {}, "-q"};
}

OptionSpec threadsOption() {
    return {"--threads", "N", "Use that many of the CPU's cores (all that the process may)",
            [](Options& o, Text text) { o.threads = unsigned(parseWhole(text, 1, 4096)); }};
}

OptionSpec tuneOption() {
    return {"--tune", "", "Time whole frames with each scheduler, traversal and variant, and remember the fastest",
            [](Options& o, Text) { o.tune = true; }};
}

}  // namespace raywalk
