"""The examples, run as a user would."""

import json
import subprocess
import sys

import numpy

from workshop import BUILD, SOURCE, TETRAHEDRON, Workshop


class Examples(Workshop):
    def succeed(self, *command):
        return subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    def example(self, name, *arguments):
        return self.succeed(sys.executable, SOURCE / "examples/python" / name, *arguments)

    def test_the_data_sets_poses_project_the_model_into_its_box(self):
        self.example("dataset.py", self.write("model.obj", TETRAHEDRON), "set", "--views", "3", "--size", "96")
        transforms = json.loads((self.folder / "set/transforms.json").read_text())
        self.assertEqual(len(transforms["frames"]), 3)
        boxes = json.loads((self.folder / "set/coco.json").read_text())["annotations"]
        self.assertGreater(len(boxes), 9)
        for box in boxes:
            frame = transforms["frames"][box["image_id"]]
            x, y, z, _ = numpy.linalg.solve(frame["transform_matrix"], [*box["center"], 1])
            left, top, width, height = box["bbox"]
            self.assertTrue(left < transforms["cx"] - transforms["fl_x"] * x / z < left + width)
            self.assertTrue(top < transforms["cy"] + transforms["fl_y"] * y / z < top + height)
            self.assertTrue((self.folder / "set" / frame["file_path"]).exists())
        self.assertTrue(0.1 < numpy.abs(numpy.load(self.folder / "set/0000-flow.npy")).max() < 5)

    def test_own_shaders_give_their_values_on_paper(self):
        # A white floor from above, under a sun from above, beside a wall that takes half of its sky.
        scene = self.write("corner.json", json.dumps({
            "raywalk": 1, "camera": {"eye": [0.01, 1, 0], "look_at": [0.01, 0, 0], "fov": 0.5},
            "render": {"size": [16, 16], "depth": 1}, "lights": [{"type": "directional", "direction": [0, -1, 0]}],
            "materials": {"chalk": {"type": "pbr", "color": 1, "specular": 0}},
            "objects": [{"type": "plane", "material": "chalk"},
                        {"type": "quad", "corner": [0, 0, -50], "edge_u": [0, 50, 0], "edge_v": [0, 0, 100]}]}))
        for shader, light in (("oren-nayar", 1 - 0.125 / 0.58), ("occlusion", 0.5)):
            self.assert_near(float(self.example("own_shader.py", shader, scene, "own.png").split()[-1]), light, 0.01)

    def test_the_reference_is_that_of_the_docstrings(self):
        self.assertEqual(self.succeed(sys.executable, SOURCE / "tools/python-reference"),
                         (SOURCE / "docs/python-reference.md").read_text(), "tools/python-reference prints it anew")

    def test_a_lidar_in_a_ball_finds_its_radius(self):
        ball = self.write("ball.json", '{"raywalk": 1, "objects": [{"type": "sphere", "radius": 3}]}')
        self.example("lidar.py", ball, "scan.ply", "--at", "0", "0", "0", "--beams", "4", "--steps", "50")
        points = numpy.frombuffer((self.folder / "scan.ply").read_bytes().split(b"end_header\n")[1], "<f4")
        self.assert_near(numpy.linalg.norm(points.reshape(200, 5)[:, :3], axis=1), 3)
        self.succeed(BUILD / "raywalk", "info", "scan.ply")

    def test_baked_valleys_are_darker_than_hills(self):
        words = self.example("bake_occlusion.py", "baked.png", "--side", "48", "--rays", "64").split()
        self.assertLess(float(words[1]), 0.6)
        self.assertEqual(float(words[6]), 1)
        self.assertTrue((self.folder / "baked.png").exists())

    def test_a_cpp_project_builds_against_an_installed_copy_that_has_moved(self):
        self.succeed("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "prefix")
        self.succeed("cmake", "-S", SOURCE / "examples/cpp", "-B", "build", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.succeed("cmake", "--build", "build")
        self.succeed("build/render_model", self.write("model.obj", TETRAHEDRON), "library.png")
        self.succeed(prefix / "bin/raywalk", "render", "model.obj", "--size", "640x480", "-o", "program.png", "-q")
        self.succeed(prefix / "bin/raywalk", "diff", "library.png", "program.png", "--max-mean", "0")
        missing = subprocess.run(["build/render_model", "missing.obj", "out.png"], cwd=self.folder, capture_output=True)
        self.assertEqual(missing.returncode, 2)
