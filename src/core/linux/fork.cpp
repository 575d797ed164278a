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

// The threads of this process that are not asleep, the caller too. In `stat`, the state follows the name's parentheses.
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

// Gives up once the process has used more CPU time than an idle pool needs to fall asleep, since some thread then has
// real work. A limit by the wall clock would run out too soon on a crowded machine.
void awaitSleepOfOtherThreads() {
    const std::clock_t milliseconds = 20 + 2 * std::clock_t(std::thread::hardware_concurrency());
    const std::clock_t end = std::clock() + milliseconds * (CLOCKS_PER_SEC / 1000);
    // A thread may wake one that was already seen asleep, so two counts in a row must find the others asleep.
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
