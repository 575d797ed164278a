// The bounded analytic shapes: each one's name, feature and kind. Its file defines these, for the name X:
//   intersectX(shape, origin, direction, tMin)   the first distance beyond tMin, or kFar; directions have any length
//   describeX(surface, shape, point)             the position, geometric normal, error bound and uv near the point
//   areaOfX(shape)
//   samplePointOnX(shape, u)                     uniform by area
// Triangles and planes are not listed, as each traversal has its own way to intersect them.

// clang-format off
#define RW_SHAPES(SHAPE)       \
    SHAPE(Sphere, spheres, 8u) \
    SHAPE(Cone, cones, 9u)     \
    SHAPE(Disc, discs, 10u)
// clang-format on
