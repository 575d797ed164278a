#version 450
#include "overlay/picture.glsl"

void main() {
    vec2 place = mix(painted.corners.xy, painted.corners.zw, vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1));
    gl_Position = vec4(2.0 * place / painted.window - 1.0, 0.0, 1.0);
}
