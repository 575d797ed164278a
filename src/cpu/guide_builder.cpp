#include "cpu/guide_builder.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "pack/kernel/kernel.h"

namespace raywalk {
namespace {

constexpr int kSide = 1 << shader::kGuideLevels;
constexpr int kBins = kSide * kSide;
constexpr int kRoots = 6;
constexpr int kBounces = 3;
constexpr int kNormalsPerCell = 8;
constexpr float kBinPrior = 2;   // In samples: the weight of the prior in a bin of directions.
constexpr float kMeanPrior = 8;  // In samples: the weight of the prior in a cell's means.
constexpr float kGuidedFraction = 0.6f;
constexpr float kMinUnevenness = 0.2f;    // A cell whose light is more even than this is left to the BSDF.
constexpr double kMaxMomentRatio = 0.85;  // A guide that cuts the second moment by less is dropped.

using Bins = std::array<float, kBins>;

struct Mean {
    float sum = 0;
    float count = 0;

    void add(float value, float weight = 1) {
        sum += weight * value;
        count += weight;
    }
    Mean& operator+=(Mean other) { return sum += other.sum, count += other.count, *this; }
    // As if `prior` had been seen `weight` times as well.
    [[nodiscard]] float value(float prior = 0, float weight = 1e-6f) const {
        return (sum + weight * prior) / (count + weight);
    }
};

struct Place {
    vec3 position;
    std::uint32_t vertex;
};

struct GuideNode {
    std::span<Place> places;
    int axis = 3;
    float split = 0;
    std::size_t firstChild = 0;
    Mean albedo, incident, direct, directSquares;
    std::array<Mean, kBins> radiance{};

    [[nodiscard]] bool isLeaf() const { return axis == 3; }
};

class GuideBuilder {
public:
    explicit GuideBuilder(std::span<const GuideVertex> vertices) : vertices_(vertices), cells_(vertices.size()) {
        for (int bin = 0; bin < kBins; ++bin)
            directions_[bin] = kernel_.guideDirection((vec2(bin % kSide, bin / kSide) + 0.5f) / float(kSide));
    }

    Guide run() {
        splitIntoCells();
        gatherMeans();
        Mean shown;
        for (std::size_t root = 0; root < kRoots; ++root) shown += nodes_[root].incident, shown += nodes_[root].direct;
        guide_.unit = shown.value();
        if (!(guide_.unit > 1e-15f && guide_.unit < 1e15f)) return {};
        gatherDirections();
        guide_.rows.resize(nodes_.size());
        Bins even;
        even.fill(guide_.unit * guide_.unit);
        for (std::size_t root = 0; root < kRoots; ++root)
            write(root, even, vec3(guide_.unit, guide_.unit, guide_.unit * guide_.unit));
        return pays() ? std::move(guide_) : Guide();
    }

private:
    [[nodiscard]] static bool isHeldOut(std::size_t vertex) { return vertex % 8 == 0; }

    // By the second moment of rays that it has not learnt from. Following a guide takes time too.
    [[nodiscard]] bool pays() {
        scene_.guide.edit() = guide_.rows;
        double plain = 0;
        double guided = 0;
        for (std::size_t vertex = 0; vertex < vertices_.size(); ++vertex) {
            const GuideVertex& from = vertices_[vertex];
            const auto row = std::uint32_t(guide_.rows[cells_[vertex]].value.z);
            if (!isHeldOut(vertex) || !from.scatters || row == 0) continue;
            const vec4 means = guide_.rows[row].value;
            const float cosinePdf = std::max(glm::dot(from.normal, from.direction), 0.01f) / kPi;
            const float square =
                shader::square(std::min(arriving(vertex) / (means.y + means.z + 0.01f * guide_.unit), 30.0f));
            plain += square;
            guided += square / (1 - means.x + means.x * kernel_.guidePdf(row, from.direction) / cosinePdf);
        }
        return guided < kMaxMomentRatio * plain;
    }

    void splitIntoCells() {
        for (std::uint32_t vertex = 0; vertex < vertices_.size(); ++vertex)
            places_[kernel_.guideRoot(vertices_[vertex].normal)].push_back({vertices_[vertex].position, vertex});
        for (std::vector<Place>& own : places_) nodes_.push_back({own});
        const auto perCell = std::size_t(std::sqrt(double(vertices_.size())));
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            const std::span<Place> own = nodes_[index].places;
            if (own.size() <= perCell) {
                for (const Place& place : own) cells_[place.vertex] = std::uint32_t(index);
                continue;
            }
            Aabb bounds;
            for (const Place& place : own) bounds.add(place.position);
            const vec3 extent = bounds.extent();
            const int axis = extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
            const std::size_t half = own.size() / 2;
            std::ranges::nth_element(own, own.begin() + std::ptrdiff_t(half), {},
                                     [&](const Place& place) { return place.position[axis]; });
            nodes_[index].axis = axis;
            nodes_[index].split = own[half].position[axis];
            nodes_[index].firstChild = nodes_.size();
            nodes_.push_back({own.first(half)});
            nodes_.push_back({own.subspan(half)});
        }
    }

    // A hit's indirect light is its cell's, which is far less noisy than that of the rest of its path (Dahm and Keller
    // 2017).
    [[nodiscard]] float leaving(std::size_t vertex) const {
        return vertices_[vertex].direct + reflected_[cells_[vertex]];
    }
    [[nodiscard]] float arriving(std::size_t vertex) const {
        return vertices_[vertex].found + (vertices_[vertex].hits ? leaving(vertex + 1) : 0);
    }

    void gatherMeans() {
        for (std::size_t vertex = 0; vertex < vertices_.size(); ++vertex) {
            GuideNode& cell = nodes_[cells_[vertex]];
            cell.albedo.add(vertices_[vertex].albedo);
            cell.direct.add(vertices_[vertex].direct);
            cell.directSquares.add(shader::square(vertices_[vertex].direct));
        }
        reflected_.assign(nodes_.size(), 0);
        for (int bounce = 0; bounce < kBounces; ++bounce) {
            for (GuideNode& node : nodes_) node.incident = {};
            for (std::size_t vertex = 0; vertex < vertices_.size(); ++vertex) {
                if (vertices_[vertex].scatters) nodes_[cells_[vertex]].incident.add(arriving(vertex));
            }
            for (std::size_t index = 0; index < nodes_.size(); ++index)
                reflected_[index] = std::min(nodes_[index].albedo.value(), 1.0f) * nodes_[index].incident.value();
        }
        sumUpwards([](GuideNode& parent, const GuideNode& child) {
            for (const auto mean : {&GuideNode::incident, &GuideNode::direct, &GuideNode::directSquares})
                parent.*mean += child.*mean;
        });
    }

    // A ray also tells the surface that it hits what is seen the other way.
    void gatherDirections() {
        for (std::size_t vertex = 0; vertex < vertices_.size(); ++vertex) {
            const GuideVertex& from = vertices_[vertex];
            if (!from.scatters || isHeldOut(vertex)) continue;
            splat(nodes_[cells_[vertex]], from.direction, arriving(vertex));
            if (from.hits) splat(nodes_[cells_[vertex + 1]], -from.direction, leaving(vertex));
        }
        sumUpwards([](GuideNode& parent, const GuideNode& child) {
            for (int bin = 0; bin < kBins; ++bin) parent.radiance[bin] += child.radiance[bin];
        });
    }

    void splat(GuideNode& cell, vec3 direction, float light) {
        const vec2 place = glm::clamp(kernel_.guideCoordinates(direction) * float(kSide) - 0.5f, 0.0f, kSide - 1.001f);
        const ivec2 corner(place);
        const vec2 fraction = place - vec2(corner);
        const float square = light * light;
        Mean* const bins = &cell.radiance[corner.y * kSide + corner.x];
        bins[0].add(square, (1 - fraction.x) * (1 - fraction.y));
        bins[1].add(square, fraction.x * (1 - fraction.y));
        bins[kSide].add(square, (1 - fraction.x) * fraction.y);
        bins[kSide + 1].add(square, fraction.x * fraction.y);
    }

    template <typename Add>
    void sumUpwards(const Add& add) {
        for (std::size_t index = nodes_.size(); index-- > 0;) {
            for (std::size_t side = 0; !nodes_[index].isLeaf() && side < 2; ++side)
                add(nodes_[index], nodes_[nodes_[index].firstChild + side]);
        }
    }

    // What a node has seen too little of, it takes from its parent.
    void write(std::size_t index, Bins radiance, vec3 means) {
        const GuideNode& node = nodes_[index];
        for (int bin = 0; bin < kBins; ++bin) radiance[bin] = node.radiance[bin].value(radiance[bin], kBinPrior);
        means = {node.incident.value(means.x, kMeanPrior), node.direct.value(means.y, kMeanPrior),
                 node.directSquares.value(means.z, kMeanPrior)};
        const bool isKnown = node.isLeaf() && node.places.size() >= kNormalsPerCell;
        guide_.rows[index].value = {node.axis, node.split, isKnown ? guide_.rows.size() : node.firstChild, 0};
        if (isKnown) writeCell(node, radiance, means);
        for (std::size_t side = 0; !node.isLeaf() && side < 2; ++side) write(node.firstChild + side, radiance, means);
    }

    // The root of the second moment gives the least variance (Rath et al. 2020).
    void writeCell(const GuideNode& node, Bins pmfs, vec3 means) {
        Bins cosines{};
        for (int normal = 0; normal < kNormalsPerCell; ++normal) {
            const vec3 facing = vertices_[node.places[normal * node.places.size() / kNormalsPerCell].vertex].normal;
            for (int bin = 0; bin < kBins; ++bin) cosines[bin] += std::max(glm::dot(facing, directions_[bin]), 0.0f);
        }
        float total = 0;
        float squares = 0;
        float opening = 0;
        for (int bin = 0; bin < kBins; ++bin) {
            const float light = std::sqrt(pmfs[bin]) / guide_.unit + 1e-6f;
            const float seen = (cosines[bin] + 1e-3f) * kernel_.guideSolidAngle(directions_[bin]);
            pmfs[bin] = light * seen;
            total += light * seen;
            squares += light * light * seen;
            opening += seen;
        }
        // Under even light the BSDF does as well, and its strata are better.
        const float unevenness = squares * opening / (total * total) - 1;
        const std::size_t first = guide_.rows.size();
        guide_.rows.resize(first + kernel_.guideLevelRow(shader::kGuideLevels));
        if (!std::isfinite(unevenness + means.z)) return;
        guide_.rows[first].value = {unevenness > kMinUnevenness ? kGuidedFraction : 0, means.x, means.y,
                                    std::sqrt(means.z)};
        for (int bin = 0; bin < kBins; ++bin) {
            for (int level = 0; level < int(shader::kGuideLevels); ++level) {
                const ivec2 quarter = ivec2(bin % kSide, bin / kSide) >> (int(shader::kGuideLevels) - 1 - level);
                vec4& row =
                    guide_.rows[first + kernel_.guideLevelRow(level) + (quarter.y / 2 << level) + quarter.x / 2].value;
                row[2 * (quarter.y % 2) + quarter.x % 2] += pmfs[bin] / total;
            }
        }
    }

    std::span<const GuideVertex> vertices_;
    PackedScene scene_;
    shader::Kernel kernel_{scene_};
    std::array<vec3, kBins> directions_{};
    std::array<std::vector<Place>, kRoots> places_;
    std::vector<GuideNode> nodes_;      // Parents first.
    std::vector<std::uint32_t> cells_;  // Of each vertex.
    std::vector<float> reflected_;      // By each node, of indirect light.
    Guide guide_;
};

}  // namespace

Guide buildGuide(std::span<const GuideVertex> vertices) {
    return GuideBuilder(vertices).run();
}

}  // namespace raywalk
