"""Renders a scene with a BSDF or an integrator of one's own, by replacing functions in a copy of raywalk's shaders."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

import raywalk

SHADERS = Path(__file__).resolve().parents[2] / "shaders"

# Oren and Nayar's rough diffuse reflection, for slopes with a deviation of half a radian. Directions have the normal as
# z. The result is the BSDF times the cosine, and then the density with which sampleDiffuse() draws that direction.
OREN_NAYAR = """
RW_FN vec4 evaluateDiffuse(RW_IN(DiffuseLobe) lobe, RW_IN(Directions) at) {
    float a = 1.0f - 0.5f * 0.25f / (0.25f + 0.33f);
    float b = 0.45f * 0.25f / (0.25f + 0.09f);
    float gain = a + b * max(dot(vec2(at.wi), vec2(at.wo)), 0.0f) / max(max(at.wi.z, at.wo.z), 1e-6f);
    return vec4(gain * lobe.color, 1.0f) * (isReflection(at) ? at.wi.z / kPi : 0.0f);
}
"""

# Ambient occlusion: a hit sends one shadow ray, which brings white if it gets away, and no other ray.
AMBIENT_OCCLUSION = """
RW_FN uint lightSampleCount() {
    return 1u;
}

RW_FN vec3 missRadiance(RW_IN(Ray) ray) {
    return vec3(1.0f);
}

RW_FN Vertex vertexAt(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading, RW_IN(Ray) ray,
                      float distance, Sampler rng) {
    Vertex vertex;
    vertex.result.emitted = vertex.result.caustic = vertex.result.gathered = vec3(0.0f);
    vertex.result.directWeight = vec3(1.0f);
    vertex.result.hasFirst = vertex.result.hasSecond = vertex.result.totalInternal = false;
    vertex.result.fanCount = 0u;
    LightSample opening = noLight();
    opening.direction = basisAround(shading.normal) * sampleCosineHemisphere(get2D(rng, ray.id, kDimOcclusion));
    opening.distance = world.size;
    vertex.shadow = shadowTowards(surface, shading, opening, vec3(1.0f));
    return vertex;
}
"""

EDITS = {"oren-nayar": ("bsdf/diffuse.h", OREN_NAYAR), "occlusion": ("integrators/path.h", AMBIENT_OCCLUSION)}


def replace_functions(file: Path, functions: str) -> None:
    """Each takes the place of the file's function of the same name."""
    pattern = re.compile(r"^RW_FN \w+ (\w+)\(.*?^}\n", re.MULTILINE | re.DOTALL)
    own = {found[1]: found[0] for found in pattern.finditer(functions)}
    file.write_text(pattern.sub(lambda found: own.get(found[1], found[0]), file.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shader", choices=EDITS)
    parser.add_argument("scene", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--spp", type=int, default=64)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(SHADERS, Path(scratch) / "shaders"))
        file, functions = EDITS[arguments.shader]
        replace_functions(folder / file, functions)
        renderer = raywalk.Renderer("vulkan", shader_dir=folder)
        frame = renderer.render(raywalk.load(arguments.scene), spp=arguments.spp, integrator="path")
    frame.save(arguments.picture)
    print(f"the mean light is {frame.color[..., :3].mean():.4f}")


if __name__ == "__main__":
    main()
