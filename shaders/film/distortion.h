// Real lenses, by OpenCV's models. scene/distortion.h has the terms, and checks that the picture does not fold over.

RW_CONST int kLensSteps = 32;

// Along the camera's right, up and forward. It is found by Newton's method from the axis, in OpenCV's axes.
RW_FN vec3 directionThroughLens(vec2 onWindow) {
    vec4 a = frame.lensNumerator;
    vec3 b = frame.lensDenominator;
    vec2 t = frame.lensTangential;
    vec2 target = vec2(onWindow.x + frame.lensSkew * onWindow.y, -onWindow.y);
    vec2 p = vec2(0.0f);
    for (int taken = 0; taken < kLensSteps; ++taken) {
        float s = dot(p, p);
        float below = 1.0f + s * (b.x + s * (b.y + s * b.z));
        float gain = (1.0f + s * (a.x + s * (a.y + s * (a.z + s * a.w)))) / below;
        float rise = a.x + s * (2.0f * a.y + s * (3.0f * a.z + s * 4.0f * a.w));
        float slope = 2.0f * (rise - gain * (b.x + s * (2.0f * b.y + s * 3.0f * b.z))) / below;
        vec2 miss = target - (gain + 2.0f * (t.x * p.y + t.y * p.x)) * p - s * vec2(t.y, t.x);
        float xx = gain + slope * p.x * p.x + 2.0f * t.x * p.y + 6.0f * t.y * p.x;
        float yy = gain + slope * p.y * p.y + 6.0f * t.x * p.y + 2.0f * t.y * p.x;
        float xy = slope * p.x * p.y + 2.0f * (t.x * p.x + t.y * p.y);
        float area = xx * yy - xy * xy;
        if (!(area > 1e-12f)) break;
        vec2 move = vec2(yy * miss.x - xy * miss.y, xx * miss.y - xy * miss.x) / area;
        float reach = 0.25f * (1.0f + sqrt(s));
        p += move * (reach / max(length(move), reach));
        if (length(move) < 1e-4f * reach) break;
    }
    p.y = -p.y;
    if (!flagged(frame.flags, kFrameFisheye)) return vec3(p, 1.0f);
    // A driver's sine may be off by 2^-11, which is pixels. So this doubles a series for a quarter of the angle twice.
    float q = dot(p, p) / 16.0f;
    float sinc = 1.0f - q / 6.0f * (1.0f - q / 20.0f * (1.0f - q / 42.0f * (1.0f - q / 72.0f)));
    sinc *= sqrt(max(1.0f - q * sinc * sinc, 0.0f));
    float halfCosine =
        1.0f - q * 2.0f * (1.0f - q / 3.0f * (1.0f - q / 7.5f * (1.0f - q / 14.0f * (1.0f - q / 22.5f))));
    return vec3(p * (sinc * halfCosine), 1.0f - 8.0f * q * sinc * sinc);
}
