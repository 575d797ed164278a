#include "terminal/shades.h"

#include <algorithm>

#include "navigation/navigator.h"

namespace raywalk {
namespace {

constexpr float kLevelCosine = 0.98f;  // A surface within 11 degrees of level is a floor or a ceiling.

// Distances are fractions of the scene's longest side.
char32_t wallGlyph(float distance) {
    if (distance <= 1.0f / 4) return U'█';
    if (distance < 1.0f / 3) return U'▓';
    if (distance < 1.0f / 2) return U'▒';
    return distance < 1 ? U'░' : U' ';
}

char32_t floorGlyph(float distance) {
    if (distance < 1.0f / 6) return U'#';
    if (distance < 1.0f / 4) return U'x';
    if (distance < 1.0f / 2) return U'.';
    return distance < 1 ? U'-' : U' ';
}

class ShadePainter {
public:
    ShadePainter(const Scene& scene, const Camera& camera, const Film& film) : film_(film), up_(uprightAxis(camera)) {
        const Aabb bounds = sceneBounds(scene);
        if (!bounds.empty()) {
            reach_ = std::max({bounds.extent().x, bounds.extent().y, bounds.extent().z});
            // Seen from outside, a model would all be in the last band.
            start_ = glm::distance(camera.eye, glm::clamp(camera.eye, bounds.lower, bounds.upper));
        }
        for (const Material& material : scene.materials) {
            if (material.pattern.kind == PatternKind::Edges) edgeColors_.push_back(material.pattern.color);
        }
    }

    void paintRow(Cells& cells, int row) const {
        const Size size = film_.normalDepth.size;
        const int y = (2 * row + 1) * size.height / (2 * cells.size.height);
        for (int column = 0; column < cells.size.width; ++column) {
            cells.at(column, row).glyph = glyphAt((2 * column + 1) * size.width / (2 * cells.size.width), y);
        }
        // However wide a near edge is, it gets one line, in its middle.
        for (int begin = 0; begin < size.width; ++begin) {
            int end = begin;
            while (end < size.width && isEdge(end, y)) ++end;
            if (end > begin) cells.at((begin + end) * cells.size.width / (2 * size.width), row).glyph = U'│';
            begin = end;
        }
    }

private:
    [[nodiscard]] float facingUp(int x, int y) const { return glm::dot(vec3(film_.normalDepth.at(x, y)), up_); }

    [[nodiscard]] char32_t glyphAt(int x, int y) const {
        if (film_.albedo.at(x, y).w == 0 || facingUp(x, y) < -kLevelCosine) return U' ';
        const float distance = (film_.normalDepth.at(x, y).w - start_) / reach_;
        return facingUp(x, y) > kLevelCosine ? floorGlyph(distance) : wallGlyph(distance);
    }

    [[nodiscard]] bool isEdge(int x, int y) const {
        const vec3 albedo(film_.albedo.at(x, y));
        const auto matches = [&](vec3 color) { return glm::distance(color, albedo) < 0.01f; };
        return std::ranges::any_of(edgeColors_, matches) && facingUp(x, y) <= kLevelCosine && glyphAt(x, y) != U' ';
    }

    const Film& film_;
    vec3 up_;
    float reach_ = 16;
    float start_ = 0;
    std::vector<vec3> edgeColors_;
};

}  // namespace

Cells shadeCells(const Scene& scene, const Camera& camera, const Film& film, Size cells) {
    const ShadePainter painter(scene, camera, film);
    Cells painted(cells);
    for (int row = 0; row < cells.height; ++row) painter.paintRow(painted, row);
    return painted;
}

}  // namespace raywalk
