#include "engine/batch/job_digest.h"

#include <fmt/core.h>

#include <map>
#include <type_traits>

#include "core/hash.h"
#include "core/overloaded.h"
#include "core/platform_paths.h"
#include "core/running_hash.h"

namespace raywalk {
namespace {

// Named values, of which only those that were given count, so that a new option leaves old digests as they are.
// Stored files depend on the names, and on how each value is spelled here.
class JobFacts {
public:
    template <typename Value>
        requires std::is_arithmetic_v<Value>
    void add(std::string_view name, Value value) {
        add(name, fmt::format("{}", value));
    }
    void add(std::string_view name, const std::string& text) {
        if (!text.empty()) facts_[std::string(name)] += fmt::format("{}:{},", text.size(), text);
    }
    void add(std::string_view name, bool given) {
        if (given) add(name, std::string("on"));
    }
    void add(std::string_view name, vec2 vector) { addAll(name, vector.x, vector.y); }
    void add(std::string_view name, vec3 vector) { addAll(name, vector.x, vector.y, vector.z); }
    void add(std::string_view name, Size size) { addAll(name, size.width, size.height); }
    void add(std::string_view name, Rect rect) { addAll(name, rect.x, rect.y, rect.width, rect.height); }
    void add(std::string_view name, const Section& section) { addAll(name, section.point, section.normal); }
    void add(std::string_view name, SunAngles sun) { addAll(name, sun.azimuth, sun.elevation); }
    void add(std::string_view name, const PlaceAndTime& when) {
        addAll(name, when.latitude, when.longitude, when.month, when.day, when.hour, when.utcOffset);
    }
    void add(std::string_view name, const std::vector<std::string>& texts) {
        for (const std::string& text : texts) add(name, text);
    }
    template <typename Value>
    void add(std::string_view name, const std::optional<Value>& value) {
        if (value) add(name, *value);
    }
    template <typename Choice, typename Table>
    void addChoice(std::string_view name, const std::optional<Choice>& choice, const Table& table) {
        if (choice) add(name, std::string(rowOf(table, *choice).key));
    }

    [[nodiscard]] std::string digest() const {
        std::string text;
        for (const auto& [name, values] : facts_) text += fmt::format("{}:{}={}\n", name.size(), name, values);
        return digestOf(text);
    }

private:
    template <typename... Values>
    void addAll(std::string_view name, const Values&... values) {
        (add(name, values), ...);
    }

    std::map<std::string, std::string> facts_;
};

// The scene and the environment go by their roles, and other files by their places relative to the scene.
void addInputFiles(JobFacts& facts, const OpenedScene& opened) {
    const std::filesystem::path folder = normalPath(opened.file).parent_path();
    const std::string& environment = opened.overrides.environment;
    std::map<std::string, std::filesystem::path> files;
    for (const std::filesystem::path& file : opened.files) {
        if (file.empty() || file == opened.file || file == environment) continue;
        files["file " + nameFrom(folder, normalPath(file))] = file;
    }
    for (const auto& [name, file] : files) facts.add(name, digestOfFile(file));
    facts.add("scene file", digestOfFile(opened.file));
    facts.add("environment",
              environment == "none" || environment == "studio" ? environment : digestOfFile(environment));
}

enum class JobScope { Film, Picture };

// A parameter goes by its flag's name, or by its key if it has no flag.
template <typename Owner>
void addGiven(JobFacts& facts, const Given<Owner>& given, JobScope scope) {
    Owner values = given.appliedTo({});
    for (const Parameter<Owner>* row : given.rows()) {
        if (scope == JobScope::Film && row->invalidates == Invalidates::Display) continue;
        const std::string name = row->flag.name ? row->flag.name + 2 : row->key;
        const Overloaded add{
            [&](const auto* value) { facts.add(name, *value); },
            [&](ChoicePointer choice) {
                facts.add(name,
                          std::string(std::ranges::find(row->member.names(), choice.get(), &Named<int>::value)->key));
            },
            [&](CompoundPointer value) {
                if (const auto* size = value.as<Size>()) return facts.add(name, *size);
                if (const auto* section = value.as<std::optional<Section>>()) return facts.add(name, *section);
                throw std::logic_error("a job's digest cannot hold " + name);
            },
        };
        std::visit(add, row->member.in(values));
    }
}

bool setsOnlyDisplay(const std::string& assignment) {
    return std::ranges::any_of(RenderSettings::parameters(), [&](const GivenSettings::Row& row) {
        const std::string path = fmt::format("render.{}", row.key);
        return row.invalidates == Invalidates::Display &&
               (assignment.starts_with(path + '=') || assignment.starts_with(path + '.'));
    });
}

// The bindings name every member, so that a new one does not compile until it has its line here.
void addOverrides(JobFacts& facts, const SceneOverrides& overrides, JobScope scope) {
    const auto& [settings, modelScene, camera, variant, animation, at, cameraValues, moveMode, environment, assignments,
                 course, upAxis, hidden, isolated, view, sun, when, studio] = overrides;
    const auto& [courseOrder, twoSided, shiftSeam] = course;
    // moveMode changes no picture, and the environment counts as a file.
    addGiven(facts, settings, scope);
    addGiven(facts, cameraValues, scope);
    facts.add("scene", modelScene);
    facts.add("camera", camera);
    facts.add("variant", variant);
    facts.add("animation", animation);
    facts.add("at", at);
    for (const std::string& assignment : assignments) {
        if (scope == JobScope::Picture || !setsOnlyDisplay(assignment)) facts.add("set", assignment);
    }
    if (courseOrder != CourseOrder::Auto) facts.addChoice("course-order", std::optional(courseOrder), kCourseOrders);
    facts.add("two-sided", twoSided);
    facts.add("shift-seam", shiftSeam);
    facts.addChoice("up-axis", upAxis, kUpAxes);
    facts.add("hide", hidden);
    facts.add("isolate", isolated);
    facts.addChoice("view", view, kAxisViews);
    facts.add("sun", sun);
    facts.add("when", when);
    facts.add("studio", studio);
}

JobFacts factsOf(const OpenedScene& opened, const StopCriteria& criteria, const PictureOutput& output, JobScope scope) {
    JobFacts facts;
    addInputFiles(facts, opened);
    addOverrides(facts, opened.overrides, scope);
    facts.add("time", criteria.seconds.has_value());  // Another run may add to a checkpoint for any length of time.
    facts.add("noise", criteria.noise);
    facts.add("sample limit", criteria.sampleLimit);
    facts.add("region", criteria.subset.region);
    facts.add("layers", output.layers);
    return facts;
}

}  // namespace

std::string jobDigest(const OpenedScene& opened, const StopCriteria& criteria, const PictureOutput& output) {
    return factsOf(opened, criteria, output, JobScope::Film).digest();
}

std::string animationDigest(const OpenedScene& opened, const StopCriteria& criteria, const PictureOutput& output,
                            const FilmMotion& motion) {
    JobFacts facts = factsOf(opened, criteria, output, JobScope::Picture);
    facts.add("turntable", motion.turntableFrames);
    facts.add("turn model", motion.turn == Turn::Model);
    if (motion.repeats > 1) facts.add("repeat", motion.repeats);
    facts.addChoice("denoiser", std::optional(output.denoiser), kDenoisers);
    for (const Aov aov : output.aovs) facts.addChoice("aov", std::optional(aov), kAovs);
    return facts.digest();
}

std::string frameDigest(std::string_view animation, int frame) {
    return digestOf(fmt::format("{} {}", animation, frame));
}

}  // namespace raywalk
