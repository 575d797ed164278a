"""Frames and hits, against answers known on paper."""

import json
import struct
import subprocess

import numpy

import raywalk
from workshop import BUILD, SIZE, SQUARE, Workshop, on_both_back_ends, two_squares

ALL_AOVS = ["z", "position", "normal", "albedo", "object_id", "material_id", "motion"]


def exr_header(file):
    """The bytes of each attribute, by its name."""
    rest, attributes = file.read_bytes()[8:], {}
    while rest[0]:
        name, _, rest = rest.split(b"\0", 2)
        end = 4 + int.from_bytes(rest[:4], "little")
        attributes[name.decode()], rest = rest[4:end], rest[end:]
    return attributes


class Frames(Workshop):
    @on_both_back_ends
    def test_each_aov_is_what_the_centre_ray_hits(self, renderer):
        scene, near, far = two_squares()
        near.translation = (0.03, 0, 0)  # Its edges cross pixels.
        frame = renderer.render(scene, spp=8, integrator="path", aovs=ALL_AOVS)
        self.assertEqual((frame.color.shape, frame.color.dtype), ((40, 40, 4), numpy.float32))
        ids = numpy.zeros(SIZE, int)
        ids[5:35, 5:35] = far.id
        ids[10:30, 10:30] = near.id
        self.assert_near(frame["object_id"], ids, 0)
        self.assert_near(frame["z"], numpy.choose(ids, [numpy.inf, 5, 7]))
        self.assert_near(frame["position"][12, 25], (0.55, 0.75, 0))
        self.assert_near(frame["normal"][ids > 0], (0, 0, 1))
        self.assert_near(frame["albedo"][ids == far.id], (0, 0, 1), 0.05)
        self.assert_near(frame["motion"], 0, 0)
        self.assertEqual(frame.object_names, {near.id: "near", far.id: "far"})
        self.assertEqual(frame.material_names[frame["material_id"][20, 20]], "red")
        self.assertEqual(frame._repr_png_()[:4], b"\x89PNG")

    @on_both_back_ends
    def test_motion_leads_to_the_last_frame(self, renderer):
        scene, near, far = two_squares()
        renderer.render(scene, spp=1)
        for _ in range(2):
            near.translation = near.translation + (0.2, 0.1, 0)
            frame = renderer.render(scene, spp=1, aovs=["motion", "object_id"])
            self.assert_near(frame["motion"][frame["object_id"] == near.id], (-2, 1), 1e-3)
            self.assert_near(frame["motion"][frame["object_id"] == far.id], 0, 1e-3)
        scene.camera.look_at(eye=(0.7, 0, 5), target=(0.7, 0, 0))
        frame = renderer.render(scene, spp=1, aovs=["motion", "object_id"])
        self.assert_near(frame["motion"][frame["object_id"] == near.id], (7, 0), 1e-3)
        self.assert_near(frame["motion"][frame["object_id"] == far.id], (5, 0), 1e-3)

    @on_both_back_ends
    def test_intrinsics_and_pose_project_each_position_to_its_pixel(self, renderer):
        scene, _, _ = two_squares()
        scene.camera.look_at(eye=(2, 1, 4), target=(0, 0, 0), up=(0.3, 1, 0))
        opencv = scene.camera.pose("opencv")
        self.assert_near(scene.camera.pose("opengl"), opencv * (1, -1, -1, 1))
        scene.camera.look_at(eye=(9, 9, 9), target=(0, 0, 0))
        scene.camera.set_pose(opencv, "opencv")
        intrinsics = numpy.array([[60, 0, 20.25], [0, 45, 17], [0, 0, 1]])
        scene.camera.set_intrinsics(intrinsics, (48, 30))
        self.assert_near(scene.camera.intrinsics((48, 30)), intrinsics)
        frame = renderer.render(scene, spp=1, aovs=["z", "position"])
        rows, columns = numpy.nonzero(numpy.isfinite(frame["z"]))
        self.assertGreater(len(rows), 500)
        seen = (frame["position"][rows, columns] - opencv[:3, 3]) @ opencv[:3, :3] @ intrinsics.T
        self.assert_near(seen[:, 2], frame["z"][rows, columns])
        self.assert_near(seen[:, :2] / seen[:, 2:], numpy.stack([columns, rows], axis=1), 1e-3)

    @on_both_back_ends
    def test_edits_give_what_a_fresh_renderer_does_of_the_saved_scene(self, renderer):
        scene, near, far = two_squares()
        renderer.render(scene, spp=1)
        copy = scene.add_copy(near)
        copy.matrix = [[0.5, 0.2, 0, 1], [0, 0.5, 0, 1], [0, 0, 1, 1], [0, 0, 0, 1]]
        copy.set_material(raywalk.Material((0, 1, 0)))
        far.rotation = (0, 0, 0.3, 1)
        scene.remove(near)
        scene.set("render.background", "transparent")
        frame = renderer.render(scene, spp=4, aovs=["object_id"])
        self.assertEqual(set(frame["object_id"].flat), {0, far.id, copy.id})
        self.assertEqual(frame.color[0, 0, 3], 0)
        scene.save(self.folder / "kept.json")
        fresh = raywalk.Renderer(renderer.statistics["backend"])
        self.assert_near(fresh.render(raywalk.load(self.folder / "kept.json"), spp=4).color, frame.color)

    @on_both_back_ends
    def test_a_clip_poses_frames_and_hits(self, renderer):
        scene = raywalk.load(self.write("rise.json", """{"raywalk": 1, "objects": [{"type": "sphere"}],
            "camera": {"eye": [0, 0, 9], "look_at": [0, 0, 0]}, "animations": [{"name": "rise",
            "channels": [{"target": "objects.0.translate", "keys": [[0, 0], [2, [0, 0, 4]]]}]}]}"""))
        self.assertEqual(scene.animations, ["rise"])
        for clip, seconds, depth in (("rise", 1, 6), (0, 2, 4), (None, 0, 8)):
            scene.pose(clip, seconds)
            self.assert_near(renderer.render(scene, size=(1, 1), aovs=["z"])["z"], depth)
            self.assert_near(renderer.intersect(scene, [[0, 0, 9]], [[0, 0, -1]]).distance, depth)

    def test_moving_a_node_compiles_nothing_and_uploads_no_mesh(self):
        scene = raywalk.Scene()
        points = numpy.random.default_rng(0).random((3000, 3))
        node = scene.add_mesh(points, numpy.arange(3000).reshape(-1, 3))
        renderer = raywalk.Renderer("vulkan")
        renderer.render(scene, size=(8, 8), spp=1, aovs=["z"])
        before = renderer.statistics
        node.translation, node.rotation = (0.1, 0, 0), (0, 1, 0, 2)
        renderer.render(scene, size=(8, 8), spp=1, aovs=["z"])
        self.assertEqual(renderer.statistics["compile_seconds"], before["compile_seconds"])
        self.assertLess(renderer.statistics["uploaded_bytes"] - before["uploaded_bytes"], 4096)

    def test_the_program_writes_names_matrices_and_the_data_window(self):
        scene, _, _ = two_squares()
        scene.save(self.folder / "scene.json")
        subprocess.run([BUILD / "raywalk", "render", "scene.json", "--aov", ",".join(ALL_AOVS), "--region", "8,4,10,20",
                        "-o", "out.exr", "-q"], cwd=self.folder, check=True)
        header = exr_header(self.folder / "out.exr")
        self.assertEqual(struct.unpack("<4i", header["dataWindow"]), (8, 4, 17, 23))
        self.assertEqual(struct.unpack("<4i", header["displayWindow"]), (0, 0, 39, 39))
        self.assertEqual(json.loads(header["objectNames"]), {"1": "near", "2": "far"})
        for channel in (b"Z", b"position.X", b"normal.Y", b"albedo.B", b"object_id", b"material_id", b"motion.X"):
            self.assertIn(b"\0" + channel + b"\0", header["channels"])
        # OpenEXR's matrices multiply row vectors.
        to_camera, to_ndc = (numpy.frombuffer(header[name], "<f4").reshape(4, 4)
                             for name in ("worldToCamera", "worldToNDC"))
        self.assert_near([1, 1, 0, 1] @ to_camera, (1, 1, 5, 1))
        x, y, _, w = [1, 1, 0, 1] @ to_ndc
        self.assert_near((x / w, y / w), (0.75, 0.25))


class Rays(Workshop):
    @on_both_back_ends
    def test_hits_name_their_node_triangle_and_place(self, renderer):
        scene, near, far = two_squares()
        origins = [[0.5, -0.5, 5], [-1.05, 1.05, 5], [9, 0, 5], [0.5, -0.5, -1]]
        directions = [[0, 0, -3], [0, 0, -1], [0, 0, -1], [0, 0, 1]]
        hits = renderer.intersect(scene, origins, directions)
        self.assert_near(hits.distance, [5, 7, numpy.inf, 1])
        self.assertEqual(hits.node.tolist(), [near.id, far.id, 0, near.id])
        self.assertEqual(hits.triangle.tolist(), [0, 1, -1, 0])
        self.assert_near(hits.barycentrics[:2], [[0.5, 0.25], [0.25, 0.5]])
        self.assert_near(hits.normal[[0, 1, 3]], (0, 0, 1))
        self.assertEqual(renderer.occluded(scene, origins, directions, max_distance=6).tolist(), [1, 0, 0, 1])
        self.assert_near(renderer.intersect(scene, origins, directions, min_distance=6).distance[0], 7)
        near.visible = False
        self.assertEqual(renderer.intersect(scene, origins, directions).node.tolist(), [far.id, far.id, 0, 0])

    @on_both_back_ends
    def test_barycentrics_lead_back_to_the_hit(self, renderer):
        random = numpy.random.default_rng(1)
        positions, triangles = random.normal(size=(200, 3)), random.integers(0, 200, (300, 3))
        scene = raywalk.Scene()
        scene.add_mesh(*SQUARE).translation = (0, 0, 99)
        node = scene.add_mesh(positions, triangles)
        node.scale, node.rotation, node.translation = (1, -2, 0.5), (1, 2, 3, 4), (1, 0, 0)
        origins, directions = random.normal(size=(2, 300_000, 3))
        hits = renderer.intersect(scene, origins, directions)
        found = hits.node == node.id
        self.assertGreater(found.mean(), 0.3)
        corners = (positions @ node.matrix[:3, :3].T + node.translation)[triangles[hits.triangle[found]]]
        weights = numpy.column_stack([1 - hits.barycentrics[found].sum(axis=1), hits.barycentrics[found]])
        ways = directions[found] / numpy.linalg.norm(directions[found], axis=1, keepdims=True)
        errors = (weights[..., None] * corners).sum(axis=1) - origins[found] - ways * hits.distance[found, None]
        self.assertLess(numpy.abs(errors).max(), 5e-3)
        self.assertEqual(renderer.occluded(scene, origins, directions).tolist(), (hits.node > 0).tolist())

    @on_both_back_ends
    def test_nothing_is_no_error(self, renderer):
        self.assertEqual(renderer.intersect(raywalk.Scene(), [[0, 0, 0]], [[0, 0, 1]]).distance[0], numpy.inf)
        self.assertEqual(renderer.intersect(two_squares()[0], *numpy.zeros((2, 0, 3))).normal.shape, (0, 3))
        self.assertEqual(renderer.render(raywalk.Scene(), size=(2, 2), aovs=["object_id"])["object_id"].max(), 0)
