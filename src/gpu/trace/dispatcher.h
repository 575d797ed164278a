#pragma once

#include "gpu/trace/slot_pool.h"
#include "render/film_layout.h"
#include "render/ray_tree.h"
#include "render/statistics.h"

namespace raywalk {

struct TraceRequest {
    Rect region;
    std::span<const PixelId> pixels;  // If not empty, in place of the region.
    int samples = 1;
    bool wholeFilm = false;
    bool emptyFilm = false;  // What the film holds there counts as no samples.
    // Called between submits, with a guess at the fraction that is done. False abandons the job.
    std::function<bool(double done)> keepGoing;
};

// Records jobs into a stream, in short submits, without waiting for them. How many iterations a job takes is known only
// afterwards, so it records as many as the last jobs suggest, and adds more if they fall short.
class Dispatcher {
public:
    Dispatcher(Device& device, Kernels& kernels, Stream& stream);

    // Settles any earlier job first, and leaves the last of this one in the stream's open command buffer.
    // False if it was abandoned; each pixel then has whole samples, or with `emptyFilm` perhaps stale ones.
    bool trace(const Workload& workload, const TraceRequest& request);
    // Waits until the job is finished. True if the prediction sufficed, so that what was recorded after trace() saw the
    // finished film; and if there is no job.
    bool settle();
    // Gives up the job's slots, so that the next need not wait. Once the stream has run what is recorded so far, the
    // function says whether the job was finished. If not, its frame must be traced again.
    [[nodiscard]] std::function<bool()> detach();

    // Needs a shader with FrameFeatures::records.
    [[nodiscard]] RayTree replay(const Workload& workload, ivec2 pixel, int sample);

    // Starts again with small submits, after a change that may have made samples far slower.
    void forgetSpeed() { planner_.forget(); }

    // Of the work that the stream has been seen to finish.
    [[nodiscard]] const RayCounts& rays() const { return rays_; }
    [[nodiscard]] std::uint64_t badSamples() const { return badSamples_; }
    [[nodiscard]] std::optional<double> laneUse() const;
    [[nodiscard]] std::uint64_t stateBytes() const { return stateBytes_; }
    [[nodiscard]] double deviceSeconds() const { return deviceSeconds_; }

private:
    struct RunningJob;

    bool run(const Workload& workload, shader::Job job, const JobShape& place, const TraceRequest& request);
    // Goes no further than that iteration. Returns whether the batch fills its submit.
    bool recordBatch(std::uint32_t lastIteration);
    void takeStatus(RunningJob& job, const Batch& batch, std::size_t place, double seconds);
    void uploadList(std::span<const PixelId> pixels);

    Device& device_;
    Kernels& kernels_;
    Stream& stream_;
    SlotPool pool_;
    SubmitPlanner planner_;
    std::shared_ptr<RunningJob> job_;

    Buffer statusOnDevice_;
    Buffer statusOnHost_;                        // A ring of them,
    std::vector<Stream::Ticket> statusTickets_;  // and when each has been read.
    std::size_t statusCount_ = 0;
    shader::Status status_{};
    Buffer logs_;
    Buffer list_;
    Owned<VkBufferView> listTexels_;

    RayCounts rays_;
    std::uint64_t badSamples_ = 0;
    std::uint64_t traversals_ = 0;
    std::uint64_t lanes_ = 0;
    std::uint64_t stateBytes_ = 0;
    double deviceSeconds_ = 0;
};

}  // namespace raywalk
