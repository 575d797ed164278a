// What a shader is compiled for, so that a scene pays for nothing else. Kernels know these as `has` and `wants`.
// The two structs hold nothing but bools, as the host treats them as sets.

#define RW_SHAPE_FEATURE(Name, feature, number) bool feature;
#define RW_LOBE_FEATURE(Name, name) bool name;

struct SceneFeatures {
    RW_SHAPES(RW_SHAPE_FEATURE)
    RW_LOBES(RW_LOBE_FEATURE)
    bool anisotropy;
    bool iridescence;
    bool dispersion;
    bool tintedFresnel;  // Glass whose reflection is not that of its index alone.
    bool mixedMedia;     // More than one kind of solid glass.
    bool contacts;       // Solid glass that may share a face with something else.
    bool volumes;        // Media that scatter, or that have no surface.
    bool focusing;       // Glass or mirrors, and focused light to meet them; see caustics/claims.h.
    bool caustics;       // Some of those are casters.
    bool triangles;
    bool points;
    bool planes;
    bool transformedShapes;
    bool models;
    bool instances;
    bool culling;
    bool vertexAttributes;
    bool vertexNormals;
    bool vertexExtras;  // Second uvs, colours or tangents.
    bool maps;
    bool normalMaps;
    bool halfMaps;  // Made of float or 16-bit images.
    bool alpha;
    bool cutouts;      // Masked materials.
    bool translucent;  // Surfaces that shadow rays may pass, other than masked triangles.
    bool patterns;
    bool waves;
    bool noisePatterns;
    bool classic;
    bool pbr;
    bool highlights;
    bool mirrors;
    bool jitter;
    bool shadowless;
    bool indirectRays;
    bool ambientWeights;  // Classic materials that weigh ambient and direct light differently.
    bool fog;
    bool punctualLights;
    bool softLights;
    bool areaLights;
    bool texturedLights;  // Area lights with an emission map or alpha.
    bool planeLights;
    bool meshLights;
    bool lightTree;
    bool guide;
    bool environmentMap;
    bool skyline;
};

struct FrameFeatures {
    bool lens;
    bool panorama;
    bool distortion;
    bool occlusion;
    bool section;
    bool transparency;
    bool blurredSky;
    bool shadowFloor;
    bool grid;
    bool headlight;
    bool wireframe;
    bool backFaces;
    bool variance;
    bool surfaceAovs;
    bool visibleSurface;
    bool points;
    bool signals;
    bool motion;
    bool ids;    // Only first hits are traced.
    bool reuse;  // Of light, from one moving frame to the next.
    bool views;
    bool counts;
    bool lanes;  // Counts them too.
    bool records;
    bool residual;
    bool tiles;  // The film is that of a shard.
};

// See film/chains.h.
#define RW_FOLLOWS_CHAINS(picture) ((picture).visibleSurface || (picture).points || (picture).signals)
