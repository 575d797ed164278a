// What the lavapipe of Mesa 22, which Debian 12 has, needs of a shader. No other driver needs any of it.
//
// It has three habits that shape the shaders' code:
// - It runs eight invocations under a mask, and both sides of every branch. So loops test their condition last, or it
//   would go through the whole body once more, masked off, only to find that it has ended.
// - It compiles a shader anew for each dispatch, and keeps the memory, if any branch depends on uniforms alone. So such
//   values are mixed with HIDDEN_ZERO.
// - It gives all the loops of a shader one budget of 65,535 passes. Once that is spent, every loop runs just once, with
//   no error. So results are kept only if loopRunsTwice() still holds after they were computed.

// A zero that no compiler can foresee, as every dispatch is one group deep.
#define HIDDEN_ZERO gl_WorkGroupID.z

// With the fields that branches depend on hidden.
Job hiddenJob(Job hidden) {
    hidden.size |= HIDDEN_ZERO;
    hidden.flags |= HIDDEN_ZERO;
    hidden.samples |= HIDDEN_ZERO;
    hidden.rayLimit |= HIDDEN_ZERO;
    hidden.thinQueue |= HIDDEN_ZERO;
    hidden.slotCount |= HIDDEN_ZERO;
    hidden.shadowRays |= HIDDEN_ZERO;
    hidden.two |= HIDDEN_ZERO;
    hidden.replayedSample |= HIDDEN_ZERO;
    return hidden;
}

// `two` comes from the host, so that the compiler cannot unroll the loop.
bool loopRunsTwice(uint two) {
    uint passes = 0u;
    for (;;) {
        if (++passes >= two) break;
    }
    return passes == 2u;
}
