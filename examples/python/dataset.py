"""Renders a model, among copies of itself, from random poses: pictures, masks, boxes and a transforms.json."""

import argparse
import json
from pathlib import Path

import numpy
from numpy.typing import NDArray

import raywalk


def box_of(mask: NDArray[numpy.bool_]) -> list[int]:
    """As COCO has it: left, top, width and height."""
    rows, columns = numpy.nonzero(mask)
    left, top = int(columns.min()), int(rows.min())
    return [left, top, int(columns.max()) + 1 - left, int(rows.max()) + 1 - top]


def write_mask(file: Path, ids: NDArray[numpy.uint32]) -> None:
    """A PGM picture, whose levels are the ids."""
    height, width = ids.shape
    file.write_bytes(b"P5 %d %d 255\n" % (width, height) + ids.astype(numpy.uint8).tobytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--views", type=int, default=20)
    parser.add_argument("--size", type=int, default=256)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    size = (arguments.size, arguments.size)
    random = numpy.random.default_rng(0)

    scene = raywalk.Scene()
    model = scene.add_model(arguments.model)
    low, high = scene.bounds
    middle, diagonal = (low + high) / 2, float(numpy.linalg.norm(high - low))
    for side in (-1, 1):
        copy = scene.add_copy(model)
        copy.translation = (side * 0.8 * diagonal, 0, 0)
        copy.set_material(raywalk.Material(random.uniform(0.1, 0.9, 3)))
    scene.set("render.background", "transparent")
    scene.camera.fov = 45

    renderer = raywalk.Renderer()
    frames = []
    for view in range(arguments.views):
        azimuth, elevation = random.uniform(0, 2 * numpy.pi), random.uniform(0.1, 1.2)
        away = numpy.array([numpy.sin(azimuth), numpy.tan(elevation), numpy.cos(azimuth)]) * numpy.cos(elevation)
        scene.camera.look_at(eye=middle + 3 * diagonal * away, target=middle)
        frame = renderer.render(scene, size=size, spp=16, aovs=["z", "object_id"])
        ids = frame["object_id"]
        frame.save(arguments.folder / f"{view:04}.png")
        write_mask(arguments.folder / f"{view:04}-mask.pgm", ids)
        numpy.save(arguments.folder / f"{view:04}-depth.npy", frame["z"])
        boxes = [{"id": id, "name": name, "bbox": box_of(ids == id)}
                 for id, name in frame.object_names.items() if (ids == id).any()]
        frames.append({"file_path": f"{view:04}.png", "transform_matrix": scene.camera.pose("opengl").tolist(),
                       "objects": boxes})

    # NeRF's format has the pixels' centres at halves.
    (fx, _, cx), (_, fy, cy), _ = scene.camera.intrinsics(size).tolist()
    transforms = {"camera_angle_x": 2 * float(numpy.arctan(size[0] / (2 * fx))), "fl_x": fx, "fl_y": fy,
                  "cx": cx + 0.5, "cy": cy + 0.5, "w": size[0], "h": size[1], "frames": frames}
    (arguments.folder / "transforms.json").write_text(json.dumps(transforms, indent=1))


if __name__ == "__main__":
    main()
