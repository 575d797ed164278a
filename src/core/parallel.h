#pragma once

#include <cstddef>
#include <functional>

namespace raywalk {

// The cores that the process may run on, or fewer if setCoreCount() says so.
[[nodiscard]] unsigned coreCount();
// Call it before any work starts.
void setCoreCount(unsigned count);

// Calls work(i) for each i below count, on all cores, and rethrows the first exception.
// Items are handed out one by one, so each should take microseconds at least.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work);

// As parallelFor(), over consecutive ranges [begin, end) of at most `grain` items.
void parallelRanges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace raywalk
