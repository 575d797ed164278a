// Arithmetic that gives the same bits on every device as on the host, so that a picture which one run finishes on a GPU
// equals the one that `merge` makes without. Vulkan rounds only sums and products as IEEE 754 does, and only if they
// are precise. So exact functions use no /, dot(), mix() or pow(), and their constants are plain literals.

#ifdef __cplusplus
RW_FN float exactQuotient(float a, float b) {
    return a / b;
}
#else
// The device's quotient of the mantissas is a few units off, which the integer remainder tells.
float exactQuotient(float a, float b) {
    uvec2 bits = floatBitsToUint(vec2(a, b));
    ivec2 exponents = ivec2(bits >> 23) & 255;
    ivec2 mantissas = ivec2(bits & 0x7fffffu) | 0x800000;
    int shift = mantissas.x < mantissas.y ? 1 : 0;
    int exponent = exponents.x - exponents.y + 127 - shift;
    int dividend = mantissas.x << shift;
    float reciprocal = 1.0 / float(mantissas.y);
    int whole = int(float(dividend) * reciprocal * 8388608.0);
    int remainder = int((uint(dividend) << 23) - uint(whole) * uint(mantissas.y));
    int correction = int(floor(float(remainder) * reciprocal));
    whole += correction + (2 * (remainder - correction * mantissas.y) > mantissas.y ? 1 : 0);
    uint magnitude = exponent > 254 ? 0x7f000000u : uint(((exponent - 1) << 23) + whole);
    return uintBitsToFloat(((bits.x ^ bits.y) & 0x80000000u) | (exponents.x == 0 || exponent < 1 ? 0u : magnitude));
}
#endif

RW_FN vec3 exactQuotient(vec3 a, vec3 b) {
    return vec3(exactQuotient(a.x, b.x), exactQuotient(a.y, b.y), exactQuotient(a.z, b.z));
}

RW_FN RW_PRECISE float exactSquare(float x) {
    return x * x;
}

RW_FN RW_PRECISE float exactDot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

RW_FN float exactLuminance(vec3 color) {
    return exactDot(color, kLuminanceWeights);
}

// Of a normal number above 0. Both polynomials interpolate at Chebyshev's nodes, to within 3e-7.
RW_FN RW_PRECISE float exactLog2(float x) {
    uint fromRootHalf = floatBitsToUint(x) + (0x3f800000u - 0x3f3504f3u);
    float t = uintBitsToFloat((fromRootHalf & 0x7fffffu) + 0x3f3504f3u) - 1.0f;
    float high = 0.28728889f + t * (-0.24927183f + t * (0.23265253f + t * -0.14275963f));
    return float(int(fromRootHalf >> 23) - 127) +
           t * (1.442695f + t * (-0.72135293f + t * (0.48091671f + t * (-0.36022518f + t * high))));
}

// 2 to the power of x, for x from -126 to 127.
RW_FN RW_PRECISE float exactExp2(float x) {
    float whole = floor(x + 0.5f);
    float t = x - whole;
    float power =
        1.0f + t * (0.69314718f + t * (0.24022349f + t * (0.05550381f + t * (0.0096663685f + t * 0.0013381303f))));
    return power * uintBitsToFloat(uint(int(whole) + 127) << 23);
}

RW_FN RW_PRECISE float exactPow(float base, float exponent) {
    return exactExp2(exponent * exactLog2(base));
}
