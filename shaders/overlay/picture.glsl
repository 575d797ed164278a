// One picture of the overlay. Its layout is that of PaintedPicture, in src/viewer/display/picture_painter.cpp.
layout(push_constant) uniform Painted {
    vec4 corners;  // Left, top, right and bottom, in the window's pixels.
    vec2 window;
    ivec2 size;
    uint firstTexel;
    float rounding;  // The corners' radius, in pixels.
}
painted;
