#include "viewer/worker.h"

#include <utility>

namespace raywalk {

Worker::Worker(std::function<void()> onDone) : onDone_(std::move(onDone)), thread_([this] { serve(); }) {}

Worker::~Worker() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void Worker::start(std::function<void()> job) {
    busy_ = true;
    {
        const std::lock_guard lock(mutex_);
        job_ = std::move(job);
    }
    changed_.notify_all();
}

bool Worker::finish(double waitSeconds) {
    std::unique_lock lock(mutex_);
    awaited_ = true;
    if (waitSeconds > 0) changed_.wait_for(lock, std::chrono::duration<double>(waitSeconds), [this] { return done_; });
    awaited_ = false;
    if (!std::exchange(done_, false)) return false;
    busy_ = false;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return true;
}

void Worker::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return job_ || stopping_; });
        if (stopping_) return;
        std::exception_ptr failure;
        std::function<void()> job = std::exchange(job_, nullptr);
        lock.unlock();
        try {
            std::exchange(job, nullptr)();
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        failure_ = failure;
        done_ = true;
        changed_.notify_all();
        if (!awaited_) onDone_();
    }
}

}  // namespace raywalk
