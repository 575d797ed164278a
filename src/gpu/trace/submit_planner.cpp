#include "gpu/trace/submit_planner.h"

#include <algorithm>
#include <cmath>

namespace raywalk {
namespace {

constexpr double kSubmitSeconds = 0.03;  // Far below any driver's watchdog, and about one frame.
constexpr double kMinWork = 4096;
constexpr double kGrowth = 3;          // The most that a submit grows over the last one.
constexpr double kSliver = 1.0 / 128;  // Of the usual work, for a first submit of unknown cost.
constexpr std::uint32_t kMaxIterationsPerSubmit = 1024;
constexpr std::uint32_t kMaxRayLimitDoublings = 4;
constexpr std::uint32_t kSlotGrain = 64;
constexpr std::uint32_t kThinQueue = 32'768;  // About as many invocations as a middling GPU holds at once.

// One for each sample of each of a slot's pixels.
double fewestIterations(const JobShape& shape, std::uint32_t slots) {
    return double(shape.samples) * groupsFor(shape.pixels, std::max(slots, 1u));
}

std::uint32_t wholeGrains(double slots, std::uint32_t limit) {
    return std::uint32_t(std::min<double>(std::max(std::floor(slots / kSlotGrain), 1.0) * kSlotGrain, limit));
}

}  // namespace

std::uint32_t evenSlots(std::uint32_t pixels, std::uint32_t limit) {
    const std::uint32_t each = groupsFor(pixels, groupsFor(pixels, limit));
    return std::min({groupsFor(each, kSlotGrain) * kSlotGrain, pixels, limit});
}

void SubmitPlanner::start(const JobShape& shape) {
    shape_ = shape;
    planned_ = nextSlot_ = 0;
    plannedWork_ = 0;
    Speed& own = speedOf(shape);
    const bool known = shape.wholeFilm ? own.rate > 0 : shape.region && own.region == shape.region;
    budget_ = std::max(kSubmitSeconds * (known ? own.rate : kSliver * std::max(whole_.rate, partial_.rate)), kMinWork);
    const double seconds = own.secondsPerSample * shape.pixels * shape.samples;
    fitsOneSubmit_ = known && seconds > 0 && seconds < 2 * kSubmitSeconds;
    if (!known) own = {shape.region, own.rate};
}

std::uint32_t SubmitPlanner::predictedIterations() const {
    const double fewest = fewestIterations(shape_, shape_.wavefront && nextSlot_ > 0 ? nextSlot_ : shape_.slots);
    // An iteration with nothing to do costs the wavefront next to nothing, and the megakernel a look at every slot.
    const double excess = excess_.value_or(shape_.wavefront ? 4 : 0);
    // A tail takes whatever is left, so it needs no margin.
    if (shape_.hasTail) return std::uint32_t(std::clamp(std::ceil(fewest * (1 + 1.1 * excess)), 2.0, 4e9));
    const double margin = shape_.wavefront ? 4 : excess > 0 ? 1 : 0;
    return std::uint32_t(std::min(std::ceil(fewest * (1 + 1.5 * excess) + margin), 4e9));
}

Batch SubmitPlanner::next(std::uint32_t lastIteration) {
    const double budget = fitsOneSubmit_ ? 1e30 : budget_;
    Batch batch{.firstIteration = planned_ + 1, .firstSlot = nextSlot_, .rayLimit = shape_.firstRayLimit};
    std::uint32_t iterationsLeft =
        std::clamp(lastIteration - std::min(planned_, lastIteration), 1u, kMaxIterationsPerSubmit);
    double iterationWork = 0;
    if (shape_.wavefront) {
        // Slots cannot be taken back, and later bounces cost more than the first.
        nextSlot_ = batch.endSlot = std::max(wholeGrains(budget / 2, shape_.slots), nextSlot_);
        iterationWork = nextSlot_;
    } else {
        // Samples that outlast the others get more rays at a time.
        const double fewest = fewestIterations(shape_, shape_.slots);
        batch.busy = planned_ < fewest;
        if (batch.busy) iterationsLeft = std::uint32_t(std::min<double>(iterationsLeft, fewest - planned_));
        if (!batch.busy) batch.rayLimit <<= std::uint32_t(std::min<double>(planned_ - fewest, kMaxRayLimitDoublings));
        if (batch.rayLimit < shape_.firstRayLimit << kMaxRayLimitDoublings && !batch.busy) iterationsLeft = 1;
        const double slotWork = double(batch.rayLimit) / shape_.firstRayLimit;
        batch.endSlot = nextSlot_ + wholeGrains(budget / slotWork, shape_.slots - nextSlot_);
        if (batch.endSlot - batch.firstSlot < shape_.slots) iterationsLeft = 1;
        nextSlot_ = batch.endSlot % shape_.slots;
        iterationWork = slotWork * (batch.endSlot - batch.firstSlot);
    }
    batch.iterations = std::uint32_t(std::clamp<double>(budget / iterationWork, 1, iterationsLeft));
    batch.work = iterationWork * batch.iterations;
    plannedWork_ += batch.work;
    // Slots that are added in turn run out of pixels in turn, the first a pixel's samples before the last.
    if (shape_.wavefront)
        batch.busy = plannedWork_ <= double(shape_.samples) * std::max(shape_.pixels - nextSlot_, shape_.pixels / 2);
    if (shape_.wavefront || nextSlot_ == 0) planned_ += batch.iterations;
    batch.completes = planned_;
    batch.thinQueue = std::min(nextSlot_ / 2, kThinQueue);
    batch.endsWithTail = shape_.hasTail && planned_ >= lastIteration;
    if (batch.endsWithTail) batch.busy = false;
    batch.endsSubmit = !fitsOneSubmit_;
    return batch;
}

void SubmitPlanner::measured(const JobShape& shape, const Batch& batch, double seconds) {
    const double rate = batch.work / std::max(seconds, 1e-7);
    // A short batch is mostly overhead, so it can only show that the device is faster than thought.
    const bool telling = seconds > kSubmitSeconds / 4;
    Speed& speed = speedOf(shape);
    if (batch.busy && (telling || rate > speed.rate)) speed.rate = rate;
    if (seconds > 3 * kSubmitSeconds) fitsOneSubmit_ = false;
    if (shape.region != shape_.region || shape.pixels != shape_.pixels) return;
    const double budget = std::max(std::min(rate * kSubmitSeconds, kGrowth * batch.work), kMinWork);
    budget_ = telling ? budget : std::max(budget_, budget);
}

void SubmitPlanner::finished(const JobShape& shape, std::uint32_t slots, std::uint32_t iterations, double seconds) {
    const double excess = std::max(iterations / fewestIterations(shape, slots) - 1, 0.0);
    const double remembered = 0.9 * excess_.value_or(0);
    excess_ = std::max(excess, remembered > 0.05 ? remembered : 0);
    if (Speed& speed = speedOf(shape); shape.wholeFilm || speed.region == shape.region) {
        speed.secondsPerSample = std::max(seconds, 1e-7) / (double(shape.pixels) * shape.samples);
    }
}

void SubmitPlanner::fellShort() {
    excess_ = 2 * excess_.value_or(2) + 1;
}

}  // namespace raywalk
