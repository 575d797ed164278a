#include "core/platform_fork.h"

#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

#include <pthread.h>

namespace raywalk {
namespace {

// The caller is among them. A thread's state follows its name, which is in parentheses.
int awakeThreadCount() {
    int count = 0;
    std::error_code failure;
    for (std::filesystem::directory_iterator thread("/proc/self/task", failure), end; thread != end;
         thread.increment(failure)) {
        std::string facts;
        std::getline(std::ifstream(thread->path() / "stat"), facts, '\0');
        const std::size_t nameEnd = facts.rfind(") ");
        count += int(nameEnd != std::string::npos && facts[nameEnd + 2] != 'S');
    }
    return count;
}

// Threads that use more time than it takes to fall asleep have work to do. That is counted on the process's own clock,
// which a crowded machine does not hurry.
void awaitSleepOfOtherThreads() {
    const std::clock_t milliseconds = 20 + 2 * std::clock_t(std::thread::hardware_concurrency());
    const std::clock_t end = std::clock() + milliseconds * (CLOCKS_PER_SEC / 1000);
    // A thread may wake one that was already counted, so they are counted twice.
    for (int quietCounts = 0; quietCounts < 2 && std::clock() < end;) {
        quietCounts = awakeThreadCount() <= 1 ? quietCounts + 1 : 0;
        if (quietCounts == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

}  // namespace

void settleThreadsBeforeForks() {
    pthread_atfork(awaitSleepOfOtherThreads, nullptr, nullptr);
}

}  // namespace raywalk
