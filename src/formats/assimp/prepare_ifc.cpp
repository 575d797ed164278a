#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <vector>

#include "core/limits.h"
#include "formats/assimp/prepared.h"
#include "formats/ifc/step.h"

// A building's place on the map is in its chains of IfcLocalPlacement. Each is written anew, with no parent and
// relative to the building's middle.
namespace raywalk::assimp {
namespace {

using glm::dmat4;
using glm::dvec3;
using ifc::entityNumber;
using ifc::stepArguments;

constexpr double kFarPlacement = 1e5;

class IfcPlacements {
public:
    explicit IfcPlacements(std::string_view content) {
        ifc::forEachEntity(content, [&](auto... entity) { add(entity...); });
        for (const auto& [number, text] : placements_) (void)world(number, 0);
    }

    // The median, since a few placements, such as the site's, may lie anywhere.
    [[nodiscard]] dvec3 middle() const {
        dvec3 point(0);
        for (int axis = 0; axis < 3; ++axis) {
            std::vector<double> values;
            for (const auto& [number, matrix] : worlds_) {
                if (!shapeless_.contains(number)) values.push_back(matrix[3][axis]);
            }
            if (values.empty()) break;
            const auto median = values.begin() + std::ssize(values) / 2;
            std::ranges::nth_element(values, median);
            point[axis] = *median;
        }
        return point;
    }

    void rewrite(Rewriter& rewriter, dvec3 origin) const {
        std::int64_t next = lastNumber_ + 1;
        const auto triple = [](dvec3 v) { return fmt::format("(({:.9f},{:.9f},{:.9f}))", v.x, v.y, v.z); };
        for (const auto& [number, text] : placements_) {
            const dmat4& matrix = worlds_.at(number);
            dvec3 place = dvec3(matrix[3]) - origin;
            // assimp makes each node relative to its container in floats, so an empty one must not stay behind.
            if (shapeless_.contains(number) && glm::length(place) > kFarPlacement) place = dvec3(0);
            rewriter.replace(
                text,
                fmt::format("IFCLOCALPLACEMENT($,#{0});\n#{0}=IFCAXIS2PLACEMENT3D(#{1},#{2},#{3});\n"
                            "#{1}=IFCCARTESIANPOINT{4};\n#{2}=IFCDIRECTION{5};\n#{3}=IFCDIRECTION{6}",
                            next, next + 1, next + 2, next + 3, triple(place), triple(matrix[2]), triple(matrix[0])));
            next += 4;
        }
    }

private:
    void add(std::int64_t number, std::string_view type, std::string_view text) {
        lastNumber_ = std::max(lastNumber_, number);
        if (type == "IFCLOCALPLACEMENT") {
            placements_[number] = text;
        } else if (type == "IFCCARTESIANPOINT" || type == "IFCDIRECTION" || type.starts_with("IFCAXIS2PLACEMENT")) {
            geometry_[number] = text;
        } else if (type == "IFCSITE" || type == "IFCBUILDING" || type == "IFCBUILDINGSTOREY") {
            const auto arguments = stepArguments(text, 7);
            if (arguments[6] == "$") shapeless_.insert(entityNumber(arguments[5]));
        }
    }

    [[nodiscard]] std::string_view entity(std::string_view reference) const {
        const auto found = geometry_.find(entityNumber(reference));
        return found == geometry_.end() ? std::string_view() : found->second;
    }

    [[nodiscard]] dvec3 vector(std::string_view reference, dvec3 otherwise) const {
        if (entity(reference).empty()) return otherwise;
        const auto parts = stepArguments(stepArguments(entity(reference), 1)[0], 3);
        return {parseNumber(parts[0]).value_or(0), parseNumber(parts[1]).value_or(0),
                parseNumber(parts[2]).value_or(0)};
    }

    [[nodiscard]] dmat4 axes(std::string_view reference) const {
        const auto arguments = stepArguments(entity(reference), 3);
        const bool isFlat = entity(reference).starts_with("IFCAXIS2PLACEMENT2D");
        const dvec3 z = glm::normalize(vector(isFlat ? "$" : arguments[1], {0, 0, 1}));
        const dvec3 along = vector(arguments[isFlat ? 1 : 2], std::abs(z.x) == 1 ? dvec3(0, 1, 0) : dvec3(1, 0, 0));
        const dvec3 y = glm::normalize(glm::cross(z, along));
        const bool isUsable = std::isfinite(y.x);
        dmat4 matrix(isUsable ? glm::dmat3(glm::cross(y, z), y, z) : glm::dmat3(1));
        matrix[3] = glm::dvec4(vector(arguments[0], dvec3(0)), 1);
        return matrix;
    }

    dmat4 world(std::int64_t number, int depth) {
        if (const auto known = worlds_.find(number); known != worlds_.end()) return known->second;
        const auto placement = placements_.find(number);
        if (placement == placements_.end()) return dmat4(1);
        if (depth > limits::kNesting)
            throw InputError(
                fmt::format("its placements form a cycle, or are nested more than {} deep", limits::kNesting));
        const auto arguments = stepArguments(placement->second, 2);
        return worlds_[number] = world(entityNumber(arguments[0]), depth + 1) * axes(arguments[1]);
    }

    std::map<std::int64_t, std::string_view> placements_;
    std::unordered_map<std::int64_t, std::string_view> geometry_;
    std::set<std::int64_t> shapeless_;  // The placements of sites, buildings and storeys that have no geometry.
    std::map<std::int64_t, dmat4> worlds_;
    std::int64_t lastNumber_ = 0;
};

}  // namespace

Prepared prepareIfc(std::string_view content) {
    const IfcPlacements placements(content);
    const dvec3 origin = placements.middle();
    const bool isFar = glm::length(origin) > kFarPlacement;
    Rewriter rewriter(content);
    if (isFar) placements.rewrite(rewriter, origin);
    // assimp knows the lines that begin and end a section only without blanks after them.
    for (const std::string_view mark : {"ISO-10303-21;", "HEADER;", "DATA;", "ENDSEC;"}) {
        for (std::size_t at = content.find(mark); at != content.npos; at = content.find(mark, at + 1)) {
            const std::string_view rest = content.substr(at + mark.size());
            const std::string_view blanks = rest.substr(0, rest.find_first_not_of(" \t"));
            if (!blanks.empty()) rewriter.replace(blanks, "");
        }
    }
    return {.text = rewriter.result(),
            .siteOffset = isFar ? origin : dvec3(0),
            .metresPerUnit = ifc::metresPerUnit(content)};
}

}  // namespace raywalk::assimp
