#pragma once

#include <atomic>

#include "core/platform_process.h"
#include "raywalk/raywalk.h"

namespace raywalk::library {

// A lock that another thread held during a fork() is never released in the child. Taking it there throws.
template <typename Mutex>
class ForkSafeMutex {
public:
    void lock() {
        const std::int64_t process = currentProcess();
        if (process_ == process) return mutex_.lock();
        if (mutex_.try_lock()) {
            process_ = process;
        } else if (process_ == process) {
            mutex_.lock();
        } else {
            throw api::DeviceError(
                "another thread was using this scene or renderer when the process was forked; make a new one");
        }
    }
    void unlock() { mutex_.unlock(); }

private:
    Mutex mutex_;
    std::atomic<std::int64_t> process_ = currentProcess();
};

}  // namespace raywalk::library
