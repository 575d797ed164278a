// The wavefront's queues. Entries are appended with no gaps, and each queue keeps the size of its own dispatch.

layout(binding = kBindQueues, std430) restrict buffer Queues {
    QueueHeader header;
    uint entries[];
};

// Of a pair, the one that this iteration reads and the one that it fills for the next.
#define CURRENT(queue) ((queue) + (job.iteration & 1u))
#define NEXT(queue) ((queue) + (~job.iteration & 1u))

uint firstEntry(uint queue) {
    return (queue == kQueueTransmittance ? kQueueShadows + job.shadowRays : queue) * job.slotCount;
}

// Adds 1 for each invocation that comes here, and returns the count before its own. Not every driver combines a
// subgroup's additions to one address by itself.
#if COMBINES_ATOMICS
#define TAKE_NUMBER(counter, number)                                                     \
    {                                                                                    \
        uvec4 lanes = subgroupBallot(true);                                              \
        uint first = 0u;                                                                 \
        if (subgroupElect()) first = atomicAdd(counter, subgroupBallotBitCount(lanes));  \
        number = subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(lanes); \
    }
#else
#define TAKE_NUMBER(counter, number) number = atomicAdd(counter, 1u);
#endif

// `queue` must be the same in all invocations.
void push(uint queue, uint entry) {
    uint index;
    TAKE_NUMBER(header.queues[queue].count, index)
    if (index > 0u && index % GROUP_SIZE == 0u) atomicAdd(header.queues[queue].groupsX, 1u);
    entries[firstEntry(queue) + index] = entry;
    countStateWords(1u);
}

uint entryOf(uint queue, uint index) {
    countStateWords(1u);
    return entries[firstEntry(queue) + index];
}

uint sizeOf(uint queue) {
    return header.queues[queue].count;
}

// One group always runs, as its first invocation has chores like this one.
void empty(uint queue) {
    header.queues[queue].groupsX = 1u;
    header.queues[queue].count = 0u;
    header.queues[queue].fetched = 0u;
}
