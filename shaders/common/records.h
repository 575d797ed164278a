// The records that the host packs and the kernels read. Each is a whole number of 16-byte rows, with its vectors where
// std140 would put them. gpu/trace/record_readers.h makes their GLSL readers from these very declarations.

RW_CONST uint kNone = 0xffffffffu;

// Primitive::tag: a kind, flags, and above them the owner: an object if kAnalytic, else a BLAS.
RW_CONST uint kTriangle = 0u;
RW_CONST uint kPlane = 1u;
RW_CONST uint kInstance = 2u;       // In a TLAS. material: the root of its BLAS. extra: the instance.
RW_CONST uint kPunctualLight = 3u;  // Only in the light table.
RW_CONST uint kMeshLight = 4u;      // Only in the light table.
RW_CONST uint kPoint = 5u;          // Of a point cloud.
#define RW_SHAPE_KIND(Name, feature, number) RW_CONST uint k##Name = (number);
RW_SHAPES(RW_SHAPE_KIND)
RW_CONST uint kKindMask = 15u;
RW_CONST uint kNonOpaque = 1u << 4;  // Its material may let a ray through. See isOpaque().
RW_CONST uint kAnalytic = 1u << 5;   // Part of no BLAS.
RW_CONST uint kSingleSided = 1u << 6;
RW_CONST uint kWithAttributes = 1u << 7;  // Without kAnalytic.
RW_CONST uint kMirrored =
    1u << 7;  // With kAnalytic: a flat shape whose v axis was reversed, to keep it facing outward.
RW_CONST uint kSecondHalf = 1u << 8;   // Of a quad.
RW_CONST uint kTransformed = 1u << 9;  // By the instance in `extra`. Other analytic shapes are in world space.
RW_CONST uint kOwnerShift = 10u;

// What a triangle's vertices have.
RW_CONST uint kWithNormals = 1u << 0;
RW_CONST uint kWithUvs = 1u << 1;
RW_CONST uint kWithColors = 1u << 2;
RW_CONST uint kWithSecondUvs = 1u << 3;
RW_CONST uint kWithTangents = 1u << 4;
RW_CONST uint kDeformed = 1u << 5;

// A vertex that is morphed or skinned has two more rows: the way back to its last pose, and its position.
RW_CONST uint kMotionRow = 2u;
RW_CONST uint kPositionRow = 3u;
RW_CONST uint kRowsPerDeformedVertex = 4u;

// Each shape's file says what its fields hold.
RW_RECORD Primitive {
    vec3 a;
    uint tag;
    vec3 b;
    uint material;  // A slot, unless kAnalytic.
    vec3 c;
    uint extra;
};

// Rows of a 3 x 4 matrix.
RW_RECORD Affine {
    vec4 x;
    vec4 y;
    vec4 z;
};

// Instance n is the first use of BLAS n, so a BLAS that sits untransformed in the world finds its own.
RW_RECORD Instance {
    Affine worldFromObject;
    Affine objectFromWorld;
    uint firstSlot;   // Where its materials start among the words.
    uint slotStride;  // 0 if all slots share one.
    uint object;
    uint ordinal;  // Tells it from the object's other instances, from frame to frame.
};

RW_CONST uint kPbr = 1u << 0;
RW_CONST uint kUnlit = 1u << 1;
RW_CONST uint kThinWalled = 1u << 2;
RW_CONST uint kFrontLit = 1u << 3;
RW_CONST uint kShadowless = 1u << 4;
RW_CONST uint kMasked = 1u << 5;
RW_CONST uint kBlended = 1u << 6;
RW_CONST uint kPhongLobe = 1u << 7;
RW_CONST uint kWrapLobe = 1u << 8;
RW_CONST uint kSchlick = 1u << 9;
RW_CONST uint kExactFresnel = 1u << 10;
RW_CONST uint kTintsShadowsOnce = 1u << 11;  // On a sphere, at the first of the two crossings.
RW_CONST uint kUnseen = 1u << 12;            // By eye rays.
RW_CONST uint kEmitsFromFront = 1u << 13;
RW_CONST uint kInMeshLights = 1u << 14;  // The light table lists instances of its meshes, and not each triangle.
RW_CONST uint kMediumBoundary = 1u << 15;
// See caustics/claims.h. With both of the first two, World::firstPaneBits says which it is for each object.
RW_CONST uint kPane = 1u << 16;
RW_CONST uint kCaster = 1u << 17;
RW_CONST uint kFocusedEmitter = 1u << 18;

// A classic material also fills the pbr fields, with the closest match for the path integrator.
RW_RECORD MaterialRecord {
    vec3 color;
    uint flags;
    vec3 emission;
    float areaPdf;  // Per unit area, with which sampleAreaLight() picks a point of it.
    float diffuseWeight;
    float ambientWeight;
    uint firstMap;
    uint mapCount;
    vec3 highlight;
    float shininess;
    vec3 mirror;
    float rimGain;
    vec3 transmit;
    float ior;
    float normalJitter;
    float opacity;
    float alphaCutoff;
    uint medium;
    PbrParameters pbr;
    vec3 patternColor;
    float dispersion;   // What the index for blue is above that for green, and that for red below.
    vec3 patternScale;  // Cells per unit; or frequency, turbulence, strength.
    uint pattern;
    vec3 patternOffset;   // Or start and 1 / range.
    float patternDetail;  // Width, exponent, threshold or wave.
};

RW_CONST uint kPatternChecker = 1u;
RW_CONST uint kPatternEdges = 2u;
RW_CONST uint kPatternBrick = 3u;
RW_CONST uint kPatternRainbow = 4u;
RW_CONST uint kPatternMottled = 5u;
RW_CONST uint kPatternMarble = 6u;
RW_CONST uint kPatternWood = 7u;
RW_CONST uint kPatternBlend = 8u;
RW_CONST uint kPatternSnow = 9u;
RW_CONST uint kPatternGrain = 10u;
RW_CONST uint kPatternVeins = 11u;
RW_CONST uint kPatternSpeckle = 12u;
RW_CONST uint kPatternRipples = 13u;
RW_CONST uint kPatternPebbles = 14u;

// MapRecord::flags: a role, then how to sample.
RW_CONST uint kMapRoleMask = 255u;
RW_CONST uint kMapSrgb = 1u << 8;
RW_CONST uint kMapMirrorU = 1u << 9;
RW_CONST uint kMapMirrorV = 1u << 10;
RW_CONST uint kMapClampU = 1u << 11;
RW_CONST uint kMapClampV = 1u << 12;
RW_CONST uint kMapNearest = 1u << 13;
RW_CONST uint kMapSpansCenters = 1u << 14;
RW_CONST uint kMapSecondUvs = 1u << 15;
RW_CONST uint kMapNormals = 1u << 16;  // Halves and samplers hold them from -1 to 1.
RW_CONST uint kMapHalves = 1u << 17;   // A texel is four 16-bit floats, in two words.
RW_CONST uint kMapScaleShift = 24u;    // From here up: the exponent of a float by which halves' RGB is multiplied.

RW_RECORD MapRecord {
    uint flags;
    uint firstLevel;  // Among the words: where each mip level starts among the texels.
    uint size;        // Width, and height above it, 16 bits each.
    uint lastLevel;
    vec3 uRow;  // u' = dot(uRow, (u, v, 1)).
    float strength;
    vec3 vRow;
    float texelDensity;  // Texels per unit of the mesh's coordinates.
};

RW_CONST uint kLightDirectional = 1u << 0;
RW_CONST uint kLightCentered = 1u << 1;
RW_CONST uint kLightMirrored = 1u << 2;  // A triangle whose b and c were swapped, to keep it facing outward.

// An entry of the light table.
RW_RECORD LightRecord {
    Primitive shape;  // An area light's has its material, and no slot.
    uint flags;
    uint instance;  // That transforms the shape, or kNone.
    // A mesh light's triangles, which follow the area lights in the table.
    uint firstTriangle;
    uint triangleCount;
    // A punctual light's.
    vec3 intensity;
    float radius;  // For a directional light, at distance 1.
    float inverseRange;
    float spotScale;  // The cone's factor is (cos - spotEdge) * spotScale, clamped and squared.
    float spotEdge;
    float unused;
};

RW_CONST uint kLightLeaf = 1u << 31;

// Four clusters of the light BVH, side by side.
RW_RECORD LightNode {
    // The centre and the radius of a sphere around each cluster.
    vec4 x;
    vec4 y;
    vec4 z;
    vec4 radius;
    vec4 power;  // Its fraction of the whole tree's.
    vec4 axisX;  // The mean, by power, of the ways that its lights face; 0 for one that shines all round.
    vec4 axisY;
    vec4 axisZ;
    uvec4 children;  // Nodes; or with kLightLeaf, entries of the light table.
};

// See lights/guide.h.
RW_RECORD GuideRow {
    vec4 value;
};

RW_CONST uint kGuideLevels = 4u;

RW_RECORD WaveRecord {
    vec3 center;
    float halfWavesPerUnit;
    float amplitude;
    float logDamping;
    float phase;
    float unused;
};

// One entry of an alias table (Walker 1977), which picks among weighted items in constant time.
RW_RECORD AliasEntry {
    float threshold;
    uint alias;
    float pmf;
    float aliasPmf;
};

// See lights/environment.h.
RW_RECORD SkyCell {
    float pmf;
    // An entry of the alias table of bright cells.
    float threshold;
    uint cell;
    uint alias;
};

// See caustics/photon_map.h.
RW_RECORD PhotonMap {
    vec3 eye;
    float nearRange;  // Nearer cells are no smaller.
    vec3 lower;       // With `upper`, the box of all its cells.
    float cellAngle;
    vec3 upper;
    uint firstCell;
    uvec3 unused;
    uint shift;  // Takes a key to its place in the hash table.
};

RW_RECORD PhotonCell {
    vec3 irradiance;
    uint key;
    vec3 direction;
    float depth;
};

RW_CONST uint kMediumUnbent = 1u << 0;   // It has no surface, and so no index of refraction.
RW_CONST uint kMediumEndless = 1u << 1;  // It lies behind a plane.

// The inside of solid glass, or of a body with no surface. Medium 0 is the surroundings.
RW_RECORD Medium {
    vec3 absorption;
    float ior;
    float priority;
    float minVolume;  // Of the smallest body that is made of it; 0 if that is unknown.
    float maxVolume;  // Of the largest; kFar if that is unknown or endless.
    uint flags;
    vec3 scattering;
    float g;
};

// Read by integrators/whitted.h alone.
RW_CONST uint kRuleCompoundingMirrors = 1u << 0;
RW_CONST uint kRuleCriticalAngleSky = 1u << 1;
RW_CONST uint kRuleClampLocal = 1u << 2;
RW_CONST uint kRuleEmittersLight = 1u << 3;
RW_CONST uint kRuleIndirectSummed = 1u << 4;
RW_CONST uint kRuleFogCoversReflections = 1u << 5;
RW_CONST uint kRuleFogOnEachSurface = 1u << 6;

// The microfacet energy tables among the words; see pack/materials/energy_tables.h.
RW_CONST uint kEnergySteps = 32u;
RW_CONST uint kGlassEnergySteps = 16u;
RW_CONST uint kAnisotropicEnergySteps = 16u;
RW_CONST uint kAnisotropySlices = 7u;  // Of the strength, and as many of the azimuth.
RW_CONST float kMaxSheenAlbedo = 4.0f;

// The scene's own constants.
RW_RECORD World {
    vec4 ambientByAxis[6];  // On surfaces that face +x, -x, +y, -y, +z and -z.
    vec3 skyTop;
    uint whittedRules;
    vec3 skyHorizon;
    float skyAmbient;
    vec3 skyGround;
    float skyTurn;  // In whole turns.
    vec3 fogColor;
    float fogNear;
    float fogScale;
    float fogNearAmount;
    float fogFarAmount;
    float size;  // The diagonal of the scene's bounds.
    uint punctualLightCount;
    uint areaLightCount;
    uint waveCount;
    uint planeCount;
    uint indirectCount;
    uint indirectNumerator;
    uint indirectDenominator;
    uint firstSkylineHeight;
    uint skylineCount;
    uint environmentFirstLevel;
    uint environmentSize;
    uint environmentLastLevel;
    uvec2 environmentCells;  // Of the table that samples the environment map.
    uint firstEnergy;
    uint firstGlassEnergy;
    vec3 lightGroupPmfs;  // Of sampling a punctual light, an area light and the environment map.
    float pathAmbient;    // 1 if scattered paths find the ambient light in the open sky, and else 0.
    uint nestedMedia;
    float patternBlur;  // The fraction of a ray's footprint over which patterns are averaged.
    uint firstMeshLightTriangle;
    uint nonOpaqueMask;  // kNonOpaque, once an edit has made the bits of a BLAS stale.
    uint firstSheenEnergy;
    uint firstAnisotropicEnergy;
    uint firstInstanceMotion;  // Among the words; see pack/geometry/motion_tracker.h.
    uint firstObjectMotion;
    vec3 sunDirection;  // Of an environment map's sun, which is a light of its own under Whitted.
    float sunCeiling;   // The radiance from which on the map belongs to that sun; 0 without one.
    uint lightTreeNodes;
    float areaFractionOfTree;
    float guideUnit;        // A typical radiance; 0 without a guide.
    float evenSkyFraction;  // Of the environment map's samples, which go anywhere.
    uint brightSkyCells;
    float floorHeight;
    float gridStep;
    // The scene's bounds: half their size along x, their middle, and half their size along z.
    float halfWidth;
    vec3 center;
    float halfDepth;
    uint firstPaneBits;  // Among the words.
    uint photonMapCount;
    uint cullsNothing;  // A medium has a single-sided boundary, through which rays must leave it.
    uint unused;
};

RW_CONST float kSunCosine = 0.985f;  // Of the angle within which that sun lies.
RW_CONST uint kMotionWords = 13u;

RW_CONST uint kFrameParallel = 1u << 0;
RW_CONST uint kFrameSquareLens = 1u << 1;
RW_CONST uint kFrameSphereFocus = 1u << 2;
RW_CONST uint kFrameClampSamples = 1u << 3;
RW_CONST uint kFrameCenterRays = 1u << 4;
RW_CONST uint kFrameMoved = 1u << 5;  // The scene has another pose than in the frame before.
RW_CONST uint kFrameReuses = 1u << 6;
// A shader that can make these AOVs also serves frames that lack them.
RW_CONST uint kFrameHasSignals = 1u << 7;
RW_CONST uint kFrameHasMotion = 1u << 8;
RW_CONST uint kFrameJitters = 1u << 9;  // See FixedSubpixel::advances.
RW_CONST uint kFrameFisheye = 1u << 10;

RW_CONST uint kShowColor = 0u;
RW_CONST uint kShowNormals = 1u;
RW_CONST uint kShowDepth = 2u;
RW_CONST uint kShowAlbedo = 3u;
RW_CONST uint kShowUvs = 4u;
RW_CONST uint kShowRayCount = 5u;
RW_CONST uint kShowTraversalCost = 6u;
RW_CONST uint kShowSampleCount = 7u;

// See filmPosition().
RW_RECORD FilmTiling {
    uvec2 corner;
    uint shardCount;
    uint tilesAcross;
    uint firstRun;
    uint unused;
    uvec2 unusedToo;
};

// The camera and the settings. Film position (x, y) lies at windowOrigin + (x, y) * windowStep.
RW_RECORD FrameRecord {
    vec3 eye;
    uint flags;
    vec3 right;
    float aperture;
    vec3 up;
    float focusDistance;
    vec3 forward;
    float pixelWidth;
    vec2 windowOrigin;
    vec2 windowStep;
    uint seed;
    uint firstSample;
    uint depth;
    uint show;
    uvec2 grid;  // Cells of a pixel with Sampling::Grid, else 0.
    float minWeight;
    float fireflyClamp;
    FilmTiling tiling;
    uvec2 eyeMedia;
    float nearClip;
    float occlusionReach;   // As a fraction of the world's size.
    uint blueNoiseSamples;  // A power of two; 0 for white noise. See samplerOfPixel().
    // The hashed grid's size less 1, and the frames whose entries count; see reuse/grid.glsl.
    uint reuseMask;
    uint reuseFrame;
    uint oldestReusedFrame;
    float reuseGain;  // Brings the radiance cache's light to about 1.
    uint unused;
    vec2 firstJitter;  // windowOrigin has it already.
    vec4 section;      // What has dot(xyz, position) above w is cut away.
    vec4 lensNumerator;
    vec3 lensDenominator;
    float lensSkew;
    vec2 lensTangential;
    vec2 unusedToo;
};

RW_CONST uint kRayEye = 0u;
RW_CONST uint kRayReflection = 1u;
RW_CONST uint kRayRefraction = 2u;
RW_CONST uint kRayDiffuse = 3u;
RW_CONST uint kRayShadow = 4u;

// Where one of a caller's own rays hits.
RW_RECORD HitRecord {
    vec3 normal;  // The geometric one, outward.
    float distance;
    vec2 barycentrics;
    uint instance;  // kNone for an analytic shape.
    uint index;     // That shape's object, or the triangle's `extra`.
};

// One ray, for the inspector.
RW_RECORD RayLog {
    vec3 origin;
    uint id;
    vec3 direction;
    float distance;
    vec3 weight;
    uint kind;
    vec3 contribution;
    uint depth;
    vec3 normal;
    uint hit;
    uint object;
    uint material;
    uint light;
    float scatteredAt;  // Where a medium sends a ray on from it; negative if none does.
    vec2 iors;
    vec2 unusedToo;
};

RW_CONST uint kMaxRayLogs = 4096u;
