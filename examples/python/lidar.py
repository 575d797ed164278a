"""Scans a scene from its camera's place, as a spinning lidar would, and writes the points as a PLY file."""

import argparse
from pathlib import Path

import numpy

import raywalk


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--at", type=float, nargs=3, metavar=("X", "Y", "Z"), help="in place of the camera's")
    parser.add_argument("--beams", type=int, default=64, help="from 25 degrees down to 15 up")
    parser.add_argument("--steps", type=int, default=2048, help="in one turn")
    parser.add_argument("--range", type=float, default=120)
    arguments = parser.parse_args()

    scene = raywalk.load(arguments.scene)
    origin = numpy.array(arguments.at or scene.camera.pose("opengl")[:3, 3])
    azimuth, elevation = (angles.ravel() for angles in numpy.meshgrid(
        numpy.linspace(0, 2 * numpy.pi, arguments.steps, endpoint=False),
        numpy.radians(numpy.linspace(-25, 15, arguments.beams))))
    level = numpy.cos(elevation)
    directions = numpy.stack([level * numpy.sin(azimuth), numpy.sin(elevation), level * numpy.cos(azimuth)], axis=1)
    hits = raywalk.Renderer().intersect(scene, numpy.broadcast_to(origin, directions.shape), directions,
                                        max_distance=arguments.range)

    found = numpy.isfinite(hits.distance)
    points = numpy.zeros(int(found.sum()), [("position", "<f4", 3), ("intensity", "<f4"), ("node", "<u4")])
    points["position"] = origin + directions[found] * hits.distance[found, None]
    points["intensity"] = numpy.abs((directions[found] * hits.normal[found]).sum(axis=1))
    points["node"] = hits.node[found]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}",
              *(f"property float {name}" for name in ("x", "y", "z", "intensity")), "property uint node",
              "end_header\n"]
    arguments.output.write_bytes("\n".join(header).encode() + points.tobytes())


if __name__ == "__main__":
    main()
