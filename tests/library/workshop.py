"""What the library's tests share."""

import functools
import os
import tempfile
import unittest
from pathlib import Path

import numpy

import raywalk

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["RAYWALK_BUILD"])

# From -1 to 1 in x and y, facing +z.
SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], [[0, 1, 2], [0, 2, 3]]
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
SIZE = (40, 40)


def two_squares():
    """A red one at z = 0 before a large blue one at z = -2, seen from z = 5. A unit at z = 0 is 10 pixels."""
    scene = raywalk.Scene()
    near = scene.add_mesh(*SQUARE, material=raywalk.Material(color=(1, 0, 0), name="red"))
    far = scene.add_mesh(*SQUARE, material=raywalk.Material(color=(0, 0, 1), name="blue"))
    near.name, far.name = "near", "far"
    far.translation, far.scale = (0, 0, -2), 2.1
    scene.camera.look_at(eye=(0, 0, 5), target=(0, 0, 0))
    scene.camera.set_intrinsics([[50, 0, 19.5], [0, 50, 19.5], [0, 0, 1]], SIZE)
    return scene, near, far


def on_both_back_ends(test):
    @functools.wraps(test)
    def run(self):
        for backend in ("cpu", "vulkan"):
            with self.subTest(backend):
                test(self, raywalk.Renderer(backend))
    return run


class Workshop(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="raywalk test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def assert_near(self, actual, expected, margin=1e-4):
        numpy.testing.assert_allclose(actual, numpy.broadcast_to(expected, numpy.shape(actual)), rtol=0, atol=margin)
