// Which pixel, or which entry of a list, an invocation works on.

layout(local_size_x = GROUP_SIZE) in;

// lavapipe gives each of its threads one run of groups, so shuffled rows share the work out evenly.
uvec2 groupPlace() {
    return uvec2(gl_WorkGroupID.x, gl_WorkGroupID.y * job.rowStride % gl_NumWorkGroups.y);
}

uint invocationSlot() {
    uvec2 group = groupPlace();
    return (group.y * gl_NumWorkGroups.x + group.x) * GROUP_SIZE + gl_LocalInvocationIndex;
}

// A group is 8 pixels wide. Eight neighbouring invocations take 4 x 2 of them, and 32 take 8 x 4.
uvec2 placeInJob() {
    uint lane = gl_LocalInvocationIndex;
    return groupPlace() * uvec2(8u, GROUP_SIZE / 8u) +
           uvec2((lane & 3u) | ((lane >> 1) & 4u), ((lane >> 2) & 1u) | ((lane >> 4) << 1));
}
