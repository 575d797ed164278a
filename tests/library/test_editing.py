"""What edits do to motion, clips, cameras, materials and coordinates."""

import base64
import json
import os
import signal
import subprocess
import sys
import warnings

import numpy

import raywalk
from workshop import SQUARE, TETRAHEDRON, Workshop, on_both_back_ends, two_squares

MAP_POINT = numpy.array([431250.0, 312.0, 5412800.0])


def moving_gltf(clips, camera=False):
    """A triangle at z = 0, or a camera at z = 5 before it, that each clip moves by its offset in a second."""
    start = numpy.array([0, 0, 5 * camera])
    numbers = [-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 1] + [x for offset in clips.values() for x in (*start, *start + offset)]
    data = numpy.array(numbers, "<f4").tobytes()
    accessors = [(0, 3, "VEC3"), (36, 2, "SCALAR")] + [(44 + 24 * i, 2, "VEC3") for i in range(len(clips))]
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1][:1 + camera]}],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 5]}][:1 + camera],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind}
                      for offset, count, kind in accessors],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
        "animations": [{"name": name, "samplers": [{"input": 1, "output": 2 + i}],
                        "channels": [{"sampler": 0, "target": {"node": int(camera), "path": "translation"}}]}
                       for i, name in enumerate(clips)]})


def motion_of(renderer, scene, *nodes):
    frame = renderer.render(scene, spp=1, aovs=["motion", "object_id"])
    motions = [frame["motion"][frame["object_id"] == node.id] for node in nodes]
    assert all(len(motion) > 10 for motion in motions)
    return motions


class Motion(Workshop):
    @on_both_back_ends
    def test_it_follows_nodes_by_id_and_each_scene_by_itself(self, renderer):
        scene, near, far = two_squares()
        renderer.render(scene, spp=1)
        renderer.render(raywalk.Scene(), size=(2, 2))
        scene.remove(near)
        added = scene.add_mesh(*SQUARE)
        added.scale = 0.5
        far.translation = (0.14, 0, -2)
        of_far, of_added = motion_of(renderer, scene, far, added)
        self.assert_near(of_far, (-1, 0), 1e-3)
        self.assert_near(of_added, 0, 0)

    @on_both_back_ends
    def test_a_deformed_mesh_has_its_vertices_motion(self, renderer):
        scene, near, far = two_squares()
        renderer.render(scene, spp=1)
        scene.set("objects.near.positions", numpy.array(SQUARE[0]) * (1.25, 0.5, 1))
        near.translation = (0, 0.2, 0)
        frame = renderer.render(scene, spp=1, aovs=["motion", "object_id", "position"])
        x, y, _ = frame["position"][frame["object_id"] == near.id].T
        self.assertGreater(len(x), 200)
        before = numpy.stack([x / 1.25, (y - 0.2) * 2], axis=1)
        self.assert_near(frame["motion"][frame["object_id"] == near.id],
                         (before - numpy.stack([x, y], axis=1)) * (10, -10), 2e-3)
        self.assert_near(frame["motion"][frame["object_id"] == far.id], 0, 0)
        scene.set("objects.near.triangles", [[0, 1, 2]])
        with self.assertRaisesRegex(raywalk.InputError, "other triangles"):
            renderer.render(scene, spp=1, aovs=["motion"])

    @on_both_back_ends
    def test_a_clip_and_an_edit_add_up(self, renderer):
        scene, near, far = two_squares()
        near.visible = False
        model = scene.add_model(self.write("mover.gltf", moving_gltf({"right": (1, 0, 0)})))
        renderer.render(scene, spp=1)
        scene.pose("right", 0.2)
        self.assert_near(motion_of(renderer, scene, model)[0], (-2, 0), 2e-3)
        scene.pose("right", 0.5)
        model.translation = (0, 0.1, 0)
        self.assert_near(motion_of(renderer, scene, model)[0], (-3, 1), 2e-3)
        scene.pose("right", 0.4)
        self.assert_near(motion_of(renderer, scene, model)[0], (1, 0), 2e-3)

    @on_both_back_ends
    def test_a_shape_that_grows_has_motion(self, renderer):
        scene, near, _ = two_squares()
        scene.set("objects.near", {"type": "quad", "corner": [0, -1, 0], "edge_u": [1, 0, 0], "edge_v": [0, 2, 0]})
        renderer.render(scene, spp=1)
        scene.set("objects.0.edge_u", (2, 0, 0))
        self.assert_near(renderer.render(scene, spp=1, aovs=["motion"])["motion"][20, 30], (-5.25, 0), 1e-3)


class Clips(Workshop):
    def test_the_camera_and_nodes_read_as_they_are_posed_and_keep_what_is_set(self):
        scene = raywalk.load(self.write("keyed.json", """{"raywalk": 1, "objects": [{"type": "box"}],
            "camera": {"eye": [0, 0, 6], "look_at": [0, 0, 0]}, "animations": [{"channels": [
            {"target": "camera.eye", "keys": [[0, [0, 0, 6]], [1, [4, 2, 4]]]},
            {"target": "camera.fov", "keys": [[0, 45], [1, 90]]},
            {"target": "objects.0.translate", "keys": [[0, 0], [1, [0, 3, 0]]]}]}]}"""))
        box, = scene.nodes
        scene.pose(0, 1)
        self.assert_near(scene.camera.pose("opencv")[:3, 3], (4, 2, 4))
        self.assert_near([scene.camera.fov, scene.camera.intrinsics((20, 20))[0, 0]], [90, 10])
        self.assert_near(box.translation, (0, 3, 0))
        scene.camera.look_at((1, 0, 9), (1, 0, 0))
        box.translation = (1, 0, 0)
        self.assert_near(raywalk.Renderer("cpu").render(scene, (1, 1), 1, aovs=["z"])["z"], 8.5)
        self.assert_near(scene.camera.fov, 90)
        scene.set("camera.fov", 30)
        self.assert_near(scene.camera.fov, 30)

    def test_a_models_camera_stays_where_it_is_put_even_at_its_start(self):
        scene = raywalk.load(self.write("flight.gltf", moving_gltf({"up": (0, 2, 0)}, camera=True)))
        start = scene.camera.pose("opengl")
        scene.pose("up", 1)
        self.assert_near(scene.camera.pose("opengl")[:3, 3], (0, 2, 5))
        scene.camera.set_pose(start, "opengl")
        self.assert_near(scene.camera.pose("opengl"), start)

    def test_every_node_of_a_file_plays_and_keeps_its_clip(self):
        other = self.write("other.gltf", moving_gltf({"back": (0, 0, -9)}))
        mover = self.write("mover.gltf", moving_gltf({"up": (0, 3, 0), "right": (3, 0, 0)}))
        scene = raywalk.load(mover)
        scene.add_model(mover).translation = (0, 0, 1)
        self.assertEqual(scene.animations, ["up", "right"])
        scene.pose("right", 1)
        self.assert_near(scene.bounds, [[2, -1, 0], [4, 1, 1]], 1e-3)

        scene = raywalk.Scene()
        first = scene.add_model(other)
        scene.add_model(mover)
        scene.pose("up", 1)
        scene.remove(first)
        self.assert_near(scene.bounds, [[-1, 2, 0], [1, 4, 0]], 1e-3)


class Lifetimes(Workshop):
    def test_what_is_removed_leaves_nothing_and_other_ids_stay(self):
        scene, near, far = two_squares()
        renderer = raywalk.Renderer("cpu")
        file = self.write("four.obj", TETRAHEDRON)
        scene.remove(near)
        for _ in range(20):
            model = scene.add_model(file)
            copy = scene.add_copy(model)
            copy.set_material(raywalk.Material(name="paint"))
            for node in (model, scene.add_mesh(*SQUARE), copy):
                scene.remove(node)
        frame = renderer.render(scene, spp=1, aovs=["material_id", "object_id"])
        self.assertEqual((frame["object_id"][20, 20], frame["material_id"][20, 20]), (far.id, 2))
        self.assertEqual((len(frame.material_names), frame.material_names[2]), (2, "blue"))
        scene.remove(far)
        scene.save(self.folder / "empty.json")
        self.assertEqual(json.loads((self.folder / "empty.json").read_text()).get("materials", {}), {})

    def test_many_nodes_can_go_in_any_order(self):
        scene = raywalk.Scene()
        nodes = [scene.add_mesh(*SQUARE) for _ in range(300)]
        for node in nodes:
            node.translation = (node.id, 0, 0)
        order = numpy.random.default_rng(0).permutation(300)
        for index in order[:250]:
            scene.remove(nodes[index])
        self.assertEqual([(node.id, node.translation[0]) for node in scene.nodes],
                         [(index + 1, index + 1) for index in sorted(order[250:])])

    def test_a_file_is_uploaded_once_and_read_again_when_it_changes(self):
        points = numpy.random.default_rng(0).random((3000, 3))
        text = "".join(f"v {x} {y} {z}\nv {y} {z} {x}\nv {z} {x} {y}\nf -3 -2 -1\n" for x, y, z in points)
        scene, renderer = raywalk.Scene(), raywalk.Renderer("vulkan")
        uploaded = []
        for _ in range(3):
            scene.add_model(self.write("soup.obj", text))
            renderer.render(scene, (2, 2), 1)
            uploaded.append(renderer.statistics["uploaded_bytes"])
        self.assertLess(uploaded[2] - uploaded[1], uploaded[0] / 10)
        scene.add_model(self.write("soup.obj", TETRAHEDRON.replace("v 0 0 1", "v 0 0 7")))
        self.assert_near(scene.bounds[1, 2], 7)

    def test_a_forked_child_is_refused_vulkan_and_can_use_the_cpu(self):
        script = """if True:
            import os, sys, raywalk
            scene, inherited, cpu = raywalk.Scene(), raywalk.Renderer("vulkan"), raywalk.Renderer("cpu")
            for renderer in (inherited, cpu):
                renderer.render(scene, (64, 64), 1)
            if os.fork():
                sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
            for call in (lambda: inherited.render(scene), lambda: raywalk.Renderer("vulkan")):
                try:
                    call()
                except raywalk.DeviceError as error:
                    print("spawn" in str(error))
            print(*(own.render(scene, (64, 64), 1).color.shape[0] for own in (cpu, raywalk.Renderer())))"""
        # At a forked child's exit, Debian 13's validation layer waits for threads that only the parent has.
        with subprocess.Popen([sys.executable, "-Wignore", "-c", script], stdout=subprocess.PIPE, text=True,
                              env=os.environ | {"RAYWALK_VALIDATE": "0"}, start_new_session=True) as parent:
            try:
                printed, _ = parent.communicate(timeout=300)
            except subprocess.TimeoutExpired:
                os.killpg(parent.pid, signal.SIGKILL)
                raise
        self.assertEqual((parent.returncode, printed.split()), (0, ["True", "True", "64", "64"]))

    def test_a_child_that_is_forked_just_after_a_render_can_render(self):
        script = """if True:
            import os, signal, raywalk
            scene, renderer = raywalk.Scene(), raywalk.Renderer("cpu")
            for _ in range(500):
                renderer.render(scene, (64, 64), 1)
                if not os.fork():
                    signal.alarm(60)
                    renderer.render(scene, (64, 64), 1)
                    os._exit(0)
                assert os.wait()[1] == 0"""
        self.assertEqual(subprocess.run([sys.executable, "-Wignore", "-c", script]).returncode, 0)


class Ranges(Workshop):
    def test_bytes_are_srgb(self):
        renderer = raywalk.Renderer("cpu")
        for material, colors in ((raywalk.Material((200, 30, 30)), None),
                                 (raywalk.Material(1), numpy.full((4, 3), (200, 30, 30), "uint8")),
                                 (raywalk.Material(1), numpy.full((4, 3), (200, 30, 30), "uint16") * 257)):
            scene = raywalk.Scene()
            scene.add_mesh(*SQUARE, material, colors=colors)
            self.assert_near(renderer.render(scene, (1, 1), 1, aovs=["albedo"])["albedo"], (0.578, 0.013, 0.013), 5e-3)
        with self.assertRaisesRegex(raywalk.InputError, "levels of 255"):
            scene.add_mesh(*SQUARE, colors=numpy.full((4, 3), 200.0))

    @on_both_back_ends
    def test_map_coordinates_keep_their_precision(self, renderer):
        corners = numpy.array(SQUARE[0]) + MAP_POINT
        tile = "".join("v {} {} {}\n".format(*corner) for corner in corners) + "f 1 2 3 4\n"
        of_mesh, of_file = raywalk.Scene(), raywalk.load(self.write("tile.obj", tile))
        of_mesh.add_mesh(corners, SQUARE[1])
        for scene in (of_mesh, of_file):
            scene.add_mesh(corners + (50, 0, 0.3), SQUARE[1])
            scene.add_model(self.write("next.obj", tile.replace("4312", "4313")))
            origins = MAP_POINT + [[0, 0, 1.1], [50, 0, 1.1], [100, 0, 1.1]]
            for given in (origins, origins - scene.origin):
                self.assert_near(renderer.intersect(scene, given, [[0, 0, -1]] * 3).distance, [1.1, 0.8, 1.1])
            scene.camera.look_at(MAP_POINT + (0.3, 0, 2), MAP_POINT + (0.3, 0, 0))
            seen = renderer.render(scene, (1, 1), 1, aovs=["position"])["position"][0, 0]
            self.assert_near(seen + scene.origin, MAP_POINT + (0.3, 0, 0))
            scene.remove(scene.nodes[0])
            scene.save(self.folder / "site.json")
            hits = renderer.intersect(raywalk.load(self.folder / "site.json"), origins, [[0, 0, -1]] * 3)
            self.assert_near(hits.distance, [numpy.inf, 0.8, 1.1])

    def test_rounding_that_no_origin_can_save_is_warned_of(self):
        scene, _, _ = two_squares()
        with self.assertWarnsRegex(UserWarning, "rounded"):
            scene.add_mesh(numpy.array(SQUARE[0]) + MAP_POINT + 0.1, SQUARE[1])
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            scene.add_mesh(numpy.array(SQUARE[0]) * 1e6 + 0.1, SQUARE[1])
