#pragma once

#include "core/parallel.h"
#include "gpu/scene/table.h"

namespace raywalk {

// Fills ranges of a table in pieces of bounded size, and gathers small neighbours into one upload.
template <typename Item>
class TableWriter {
public:
    explicit TableWriter(Table& table) : table_(table) {}

    // The item at range.first + i is make(i), which is called on all cores.
    template <typename Make>
    void fill(Range range, const Make& make) {
        for (std::size_t done = 0; done < range.count; done += kPieceSize) {
            const std::size_t count = std::min(kPieceSize, range.count - done);
            if (first_ + pending_.size() != range.first + done || pending_.size() + count > kPieceSize) flush();
            if (pending_.empty()) first_ = range.first + done;
            pending_.resize(pending_.size() + count);
            const std::span piece = std::span(pending_).last(count);
            parallelRanges(count, 1 << 13, [&](std::size_t begin, std::size_t end) {
                for (std::size_t i = begin; i < end; ++i) piece[i] = make(done + i);
            });
        }
    }

    void flush() {
        if (!pending_.empty()) table_.write(first_ * sizeof(Item), bytesOf(pending_));
        pending_.clear();
    }

private:
    static constexpr std::size_t kPieceSize = 1 << 16;

    Table& table_;
    std::size_t first_ = 0;
    std::vector<Item> pending_;
};

}  // namespace raywalk
