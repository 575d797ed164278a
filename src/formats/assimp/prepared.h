#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/math.h"

// assimp rounds everything to floats, which ruins a survey. So large coordinates are taken out of the text before it
// reads that, and are put back afterwards, in doubles.
namespace raywalk::assimp {

// See collada_morphs.h.
struct ColladaMorph {
    bool isRelative = false;           // Its targets hold shifts, not places.
    std::vector<std::string> helpers;  // The ids of its targets' nodes.
};

struct Prepared {
    std::optional<std::string> text;  // In place of the file's content.
    // Both by the names that assimp gives. A node's is in its parent's space.
    std::map<std::string, glm::dvec3, std::less<>> meshOffsets, nodeOffsets;
    std::map<std::string, std::string, std::less<>> nodeNames;  // Where the file has better ones.
    glm::dvec3 siteOffset{0};                                   // Of everything, in the file's axes and unit.
    double metresPerUnit = 0;                                   // Where assimp may not know it; otherwise 0.
    std::map<std::string, ColladaMorph> morphs;                 // By the name of their mesh.
};

[[nodiscard]] Prepared prepareCollada(std::string_view content);
[[nodiscard]] Prepared prepareIfc(std::string_view content);

// Copies a text, with some stretches replaced.
class Rewriter {
public:
    explicit Rewriter(std::string_view text) : text_(text) {}

    // `old` is a view of the text, and overlaps no other.
    void replace(std::string_view old, std::string now) {
        changes_[std::size_t(old.data() - text_.data())] = {old.size(), std::move(now)};
    }

    // Nothing if nothing was replaced.
    [[nodiscard]] std::optional<std::string> result() const {
        if (changes_.empty()) return std::nullopt;
        std::string all;
        std::size_t done = 0;
        for (const auto& [start, change] : changes_) {
            all.append(text_.substr(done, start - done)).append(change.second);
            done = start + change.first;
        }
        return all.append(text_.substr(done));
    }

private:
    std::string_view text_;
    std::map<std::size_t, std::pair<std::size_t, std::string>> changes_;
};

}  // namespace raywalk::assimp
