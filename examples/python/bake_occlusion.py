"""Bakes ambient occlusion into the vertices of a generated landscape, and renders it with those as its colours."""

import argparse
from pathlib import Path

import numpy
from numpy.typing import NDArray

import raywalk

Floats = NDArray[numpy.float64]


def unit(vectors: Floats) -> Floats:
    return numpy.asarray(vectors / numpy.linalg.norm(vectors, axis=-1, keepdims=True))


def landscape(side: int) -> tuple[Floats, Floats, NDArray[numpy.int64]]:
    """Its positions, normals and triangles."""
    steps = numpy.linspace(-1, 1, side)
    x, z = numpy.meshgrid(steps, steps)
    y = 0.3 * numpy.abs(numpy.sin(5 * x + numpy.sin(4 * z)) * numpy.cos(4 * z))
    along_z, along_x = numpy.gradient(y, steps, steps)
    corner = numpy.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = (corner + [0, side, 1, 1, side, side + 1]).reshape(-1, 3)
    normals = unit(numpy.stack([-along_x, numpy.ones_like(y), -along_z], axis=-1))
    return numpy.stack([x, y, z], axis=-1).reshape(-1, 3), normals.reshape(-1, 3), triangles


def openness(renderer: raywalk.Renderer, scene: raywalk.Scene, positions: Floats, normals: Floats, rays: int) -> Floats:
    """The share of each vertex's cosine-weighted rays that hit nothing."""
    random = numpy.random.default_rng(0)
    origins = positions + 2e-3 * normals
    blocked = numpy.zeros(len(positions))
    for _ in range(rays):
        blocked += renderer.occluded(scene, origins, normals + 0.999 * unit(random.normal(size=normals.shape)))
    return 1 - blocked / rays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--side", type=int, default=128, help="in vertices")
    parser.add_argument("--rays", type=int, default=256, help="for each")
    arguments = parser.parse_args()

    positions, normals, triangles = landscape(arguments.side)
    scene = raywalk.Scene()
    plain = scene.add_mesh(positions, triangles)
    renderer = raywalk.Renderer()
    baked = openness(renderer, scene, positions, normals, arguments.rays)
    print(f"from {baked.min():.2f} in the valleys to {baked.max():.2f} on the hills")

    scene.remove(plain)
    scene.add_mesh(positions, triangles, raywalk.Material(1, name="baked"), colors=numpy.outer(baked ** 2, [1, 1, 1]))
    scene.set("materials.baked.unlit", True)
    renderer.render(scene, size=(640, 400), spp=4).save(arguments.picture)


if __name__ == "__main__":
    main()
