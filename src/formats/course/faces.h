#pragma once

#include "formats/course/look.h"
#include "formats/course/order.h"

namespace raywalk::course {

// Collects a file's vertices and faces. Indices have no meaning until the whole file is read.
class Faces {
public:
    Faces(StatementReader& reader, Look& look) : reader_(reader), look_(look) {}

    // False if the current statement is not v, vt, vn or f.
    bool read();
    [[nodiscard]] OrderFit fit() const;
    [[nodiscard]] bool countsFromZero() const { return firstIndex_ == 0; }
    // Throws InputError for a bad index of a vertex or a normal.
    void addTo(ClassicBuilder& builder, Order order);

private:
    static constexpr std::int32_t kAbsent = std::numeric_limits<std::int32_t>::min();

    // As written, read in course order.
    struct Corner {
        std::int32_t position = kAbsent, uv = kAbsent, normal = kAbsent;

        [[nodiscard]] bool hasAll() const { return uv != kAbsent && normal != kAbsent; }
        [[nodiscard]] Corner in(Order order) const {
            return order == Order::Readme && hasAll() ? Corner{position, normal, uv} : *this;
        }
    };

    struct Face {
        std::size_t firstCorner, cornerCount, line;
        std::uint32_t positionsBefore, uvsBefore, normalsBefore;  // Negative indices count back from these.
        std::uint32_t look;
    };

    // From 0, into the file's lists.
    struct Vertex {
        std::uint32_t position = 0;
        std::optional<std::uint32_t> uv, normal;

        bool operator==(const Vertex&) const = default;
    };

    void readFace();
    [[nodiscard]] Corner readCorner(std::string_view word);
    [[nodiscard]] std::span<const Corner> cornersOf(const Face& face) const;
    [[nodiscard]] std::optional<std::uint32_t> resolve(std::int32_t index, std::size_t before, std::size_t all) const;
    [[nodiscard]] Vertex resolve(const Face& face, Corner corner);
    [[nodiscard]] std::uint32_t addVertex(const Vertex& vertex, Mesh& mesh);

    StatementReader& reader_;
    Look& look_;
    std::vector<vec3> positions_, normals_;
    std::vector<vec2> uvs_;
    std::vector<Corner> corners_;
    std::vector<Face> faces_;
    std::int32_t firstIndex_ = 1;
    bool warnedOfUvs_ = false;
    std::vector<std::uint32_t> latestVertex_;  // Of the mesh, for each position; most corners can share it.
    std::vector<Vertex> vertices_;
};

}  // namespace raywalk::course
