"""Renders models on a textured floor, through a real lens and from random poses: pictures, depth, masks of objects and
of their parts, optical flow, COCO's boxes and a transforms.json."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray

import raywalk

DISTORTION = {"k1": -0.22, "k2": 0.06, "p1": 0.001, "p2": -0.0005}  # OpenCV's, of a cheap wide lens.
SPACING = 1.1  # Of the objects, each of which is scaled to a diagonal of 1.


def box_of(mask: NDArray[numpy.bool_]) -> list[int]:
    """As COCO has it: left, top, width and height."""
    rows, columns = numpy.nonzero(mask)
    left, top = int(columns.min()), int(rows.min())
    return [left, top, int(columns.max()) + 1 - left, int(rows.max()) + 1 - top]


def write_mask(file: Path, ids: NDArray[numpy.uint32]) -> None:
    """A PGM picture of 16 bits, whose levels are the ids."""
    height, width = ids.shape
    file.write_bytes(b"P5 %d %d 65535\n" % (width, height) + ids.astype(">u2").tobytes())


def add_floor(scene: raywalk.Scene, random: numpy.random.Generator) -> None:
    tiles = random.integers(110, 190, (16, 16, 1), numpy.uint8).repeat(32, axis=0).repeat(32, axis=1)
    corners = numpy.array([[0, 0], [0, 1], [1, 1], [1, 0]])
    scene.add_mesh(numpy.insert(60 * corners - 30, 1, 0, axis=1), [[0, 1, 2], [0, 2, 3]],
                   raywalk.Material(color_map=tiles, roughness=0.8), uvs=8 * corners).name = "floor"


def stand(node: raywalk.Node, x: float, z: float, angle: float) -> None:
    """Turns it about the vertical, and puts it on the floor with its middle there."""
    node.rotation = (0, numpy.sin(angle / 2), 0, numpy.cos(angle / 2))
    low, high = node.bounds
    node.translation = node.translation + (x - (low[0] + high[0]) / 2, -low[1], z - (low[2] + high[2]) / 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--objects", type=int, default=4, help="in the scene; they take the models in turn")
    parser.add_argument("--views", type=int, default=20)
    parser.add_argument("--size", type=int, default=256)
    arguments = parser.parse_args()
    folder, side = arguments.folder, arguments.size
    folder.mkdir(parents=True, exist_ok=True)
    random = numpy.random.default_rng(0)

    scene = raywalk.Scene()
    add_floor(scene, random)
    categories = {}
    for number in range(arguments.objects):
        node = scene.add_model(arguments.models[number % len(arguments.models)])
        node.scale = 1 / numpy.linalg.norm(node.bounds[1] - node.bounds[0])
        categories[node] = 1 + number % len(arguments.models)
    columns = int(numpy.ceil(numpy.sqrt(len(categories))))
    focal, middle = 1.1 * side, (side - 1) / 2
    scene.camera.set_intrinsics([[focal, 0, middle], [0, focal, middle], [0, 0, 1]], (side, side),
                                distortion=list(DISTORTION.values()))

    renderer = raywalk.Renderer()
    frames = []
    coco: dict[str, list[dict[str, Any]]] = {
        "images": [], "annotations": [],
        "categories": [{"id": number, "name": model.stem} for number, model in enumerate(arguments.models, 1)]}
    for view in range(arguments.views):
        for number, node in enumerate(categories):
            x, z = SPACING * (numpy.array(divmod(number, columns)) - (columns - 1) / 2)
            stand(node, x, z, random.uniform(0, 2 * numpy.pi))
        azimuth, elevation = random.uniform(0, 2 * numpy.pi), random.uniform(0.3, 1.0)
        away = numpy.array([numpy.sin(azimuth), numpy.tan(elevation), numpy.cos(azimuth)]) * numpy.cos(elevation)
        scene.camera.look_at(eye=1.7 * columns * away, target=(0, 0.2, 0))
        # A moment later, each object has slid a little.
        later = scene.copy()
        for node in later.nodes[1:]:
            node.translation = node.translation + random.normal(0, 0.02, 3) * (1, 0, 1)

        frame = renderer.render(scene, spp=16, integrator="path", denoise=True, motion_to=later,
                                aovs=["z", "object_id", "part_id", "motion"])
        name = f"{view:04}"
        frame.save(folder / f"{name}.png")
        write_mask(folder / f"{name}-mask.pgm", frame["object_id"])
        write_mask(folder / f"{name}-parts.pgm", frame["part_id"])
        numpy.save(folder / f"{name}-depth.npy", frame["z"])
        numpy.save(folder / f"{name}-flow.npy", frame["motion"])
        coco["images"].append({"id": view, "file_name": f"{name}.png", "width": side, "height": side})
        for node, category in categories.items():
            mask = frame["object_id"] == node.id
            if mask.any():
                coco["annotations"].append({
                    "id": len(coco["annotations"]) + 1, "image_id": view, "category_id": category, "iscrowd": 0,
                    "bbox": box_of(mask), "area": int(mask.sum()), "object_id": node.id,
                    "center": node.bounds.mean(axis=0).tolist()})
        frames.append({"file_path": f"{name}.png", "transform_matrix": scene.camera.pose("opengl").tolist()})

    # NeRF's format has the pixels' centres at halves.
    transforms = {"camera_model": "OPENCV", "fl_x": focal, "fl_y": focal, "cx": middle + 0.5, "cy": middle + 0.5,
                  "w": side, "h": side, **DISTORTION, "frames": frames}
    (folder / "transforms.json").write_text(json.dumps(transforms, indent=1))
    (folder / "coco.json").write_text(json.dumps(coco, indent=1))


if __name__ == "__main__":
    main()
