#pragma once

namespace raywalk {

// For a moment after a parallel loop, its threads take oneTBB's locks on their way to sleep, and the child of a fork()
// made just then would wait for one for ever. From this call on, a fork() first lets them fall asleep.
// Only Linux has this, since workers elsewhere are not started by forking.
void settleThreadsBeforeForks();

}  // namespace raywalk
