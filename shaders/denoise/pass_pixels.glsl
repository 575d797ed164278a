// The band of a picture that one dispatch of a pass works on.

layout(local_size_x = 16, local_size_y = 4) in;

layout(push_constant) uniform Pass {
    ivec2 size;
    int firstRow;
    int endRow;
    PASS_CONSTANTS
};

bool findPixel(out ivec2 pixel) {
    pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, firstRow);
    return pixel.x < size.x && pixel.y < endRow;
}
