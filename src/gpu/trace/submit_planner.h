#pragma once

#include <optional>

#include "core/math.h"

namespace raywalk {

// No more than `limit` slots, and so many that all have the same number of pixels, as near as can be.
[[nodiscard]] std::uint32_t evenSlots(std::uint32_t pixels, std::uint32_t limit);

struct JobShape {
    std::optional<Rect> region;  // None for a list.
    bool wholeFilm = false;
    std::uint32_t pixels = 0;
    std::uint32_t samples = 0;
    std::uint32_t slots = 0;  // Of the pool.
    bool wavefront = false;
    std::uint32_t firstRayLimit = 32;  // Of the megakernel.
    bool hasTail = false;              // The wavefront can end the job with one kernel.
};

// Some iterations of a job, which are timed together.
struct Batch {
    std::uint32_t firstIteration = 1;
    std::uint32_t iterations = 1;
    // The megakernel runs this range of slots, and the wavefront adds it to the slots under way.
    std::uint32_t firstSlot = 0;
    std::uint32_t endSlot = 0;
    std::uint32_t rayLimit = 0;
    std::uint32_t completes = 0;  // The last iteration that every slot has had, after this.
    double work = 0;              // Slots times iterations.
    bool busy = false;            // No slot can have run out of pixels yet.
    bool endsSubmit = false;      // Otherwise the next may join it.
    bool endsWithTail = false;
    std::uint32_t thinQueue = 0;  // See shader::Job.
};

// Cuts jobs into batches of about 30 ms, far below any watchdog's patience, and predicts how many iterations each job
// takes. It touches no device and no clock.
//
// Only a job over pixels that were timed before starts at their speed. Any other starts with a sliver of that, as the
// last may have been all sky. Its pixels come shuffled, so each batch tells what the next will cost.
class SubmitPlanner {
public:
    // After a change that may have made samples far slower.
    void forget() { *this = {}; }

    void start(const JobShape& shape);
    [[nodiscard]] std::uint32_t predictedIterations() const;
    // Goes no further than that iteration.
    [[nodiscard]] Batch next(std::uint32_t lastIteration);
    [[nodiscard]] std::uint32_t plannedIterations() const { return planned_; }

    // Timings come late, and may be of a job before the one under way.
    void measured(const JobShape& shape, const Batch& batch, double seconds);
    // With a tail, `iterations` is the first at which that would have had a thin queue.
    void finished(const JobShape& shape, std::uint32_t slots, std::uint32_t iterations, double seconds);
    void fellShort();

private:
    struct Speed {
        std::optional<Rect> region;
        double rate = 0;              // Work a second, while all slots are busy.
        double secondsPerSample = 0;  // Over a whole job.
    };

    [[nodiscard]] Speed& speedOf(const JobShape& shape) { return shape.wholeFilm ? whole_ : partial_; }

    JobShape shape_;
    double budget_ = 0;  // The work of one batch.
    bool fitsOneSubmit_ = false;
    std::uint32_t planned_ = 0;
    std::uint32_t nextSlot_ = 0;
    double plannedWork_ = 0;

    Speed whole_;
    Speed partial_;
    std::optional<double>
        excess_;  // The iterations that jobs have taken past the fewest possible, as a fraction of that.
};

}  // namespace raywalk
