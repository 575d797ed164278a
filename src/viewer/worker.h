#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace raywalk {

// A thread that does one job at a time for another.
class Worker {
public:
    // `onDone` is called on the worker after a job that nobody is waiting for.
    explicit Worker(std::function<void()> onDone);
    // Waits for the job in hand.
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    // From start() until finish() says that the job has ended.
    [[nodiscard]] bool busy() const { return busy_; }
    void start(std::function<void()> job);
    // Waits at most that long, and says whether the job has ended. Throws what the job threw.
    bool finish(double waitSeconds);

private:
    void serve();

    std::function<void()> onDone_;
    bool busy_ = false;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::function<void()> job_;
    std::exception_ptr failure_;
    bool done_ = false;
    bool awaited_ = false;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace raywalk
