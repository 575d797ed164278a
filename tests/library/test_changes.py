"""New vertices, two states of a scene, and its copies."""

import copy
import pickle

import numpy

import raywalk
from workshop import SQUARE, TETRAHEDRON, Workshop, on_both_back_ends, two_squares


def sheet(side):
    x, y = numpy.meshgrid(*[numpy.linspace(-1, 1, side)] * 2)
    corner = numpy.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return numpy.stack([x, y, 0 * x], -1).reshape(-1, 3), (corner + [0, 1, side, 1, side + 1, side]).reshape(-1, 3)


class Changes(Workshop):
    @on_both_back_ends
    def test_new_vertices_give_the_picture_of_a_new_mesh(self, renderer):
        scene, near, _ = two_squares()
        scene.remove(near)
        rest, triangles = sheet(50)
        node = scene.add_mesh(rest, triangles)
        twin = scene.add_copy(node)
        twin.translation = (0, 0, -1)
        scene.camera.look_at((0.013, 0.031, 5), (0, 0.007, 0))  # So that no ray runs exactly along an edge.
        # The last of these tears neighbours apart, so the BVH is built again.
        shapes = [rest * (1 + step / 5) + numpy.sin(3 * rest[:, :1] + step) * (0, 0, 0.3) for step in range(3)]
        for positions in [*shapes, numpy.random.default_rng(1).permutation(shapes[-1])]:
            node.set_vertices(positions)
            self.assert_near(node.vertices, positions)
            self.assert_near(node.bounds, [positions.min(0), positions.max(0)])
            fresh = scene.copy()
            fresh.remove(fresh.nodes[1])
            fresh.add_mesh(positions, triangles)
            frames = renderer.render(scene, spp=1, aovs=["z"]), raywalk.Renderer("cpu").render(fresh, spp=1, aovs=["z"])
            self.assert_near(*(numpy.minimum(frame["z"], 99) for frame in frames), 1e-3)
            rays = rest * 0.93 + (0.001, 0.002, 5), numpy.tile((0, 0, -1), (len(rest), 1))
            self.assert_near(renderer.intersect(scene, *rays).distance,
                             raywalk.Renderer("cpu").intersect(fresh, *rays).distance, 1e-3)
        self.assert_near(twin.vertices, rest)
        with self.assertRaisesRegex(raywalk.InputError, "2500 vertices"):
            node.set_vertices(rest[1:])

    def test_glass_that_shrinks_into_other_glass_becomes_the_inner_body(self):
        corners = numpy.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)], float)
        faces = [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)]

        def with_glass(size):
            scene, near, _ = two_squares()
            scene.remove(near)
            scene.camera.look_at((0.013, 0.031, 5), (0, 0.007, 0))  # So that no ray runs exactly along an edge.
            scene.add_mesh(corners, faces, material=raywalk.Material(transmission=1, roughness=0, ior=1.1))
            return scene, scene.add_mesh(size * corners, faces, material=raywalk.Material(
                (0.2, 1, 0.2), transmission=1, roughness=0, ior=1.9))

        renderer = raywalk.Renderer("cpu")
        scene, inner = with_glass(1.5)
        for size in (1.4, 1.3, 0.7):
            inner.set_vertices(size * corners)
            frame = renderer.render(scene, spp=1)
        self.assert_near(frame.color, raywalk.Renderer("cpu").render(with_glass(0.7)[0], spp=1).color, 1e-3)

    def test_new_vertices_upload_no_triangle(self):
        scene, renderer = raywalk.Scene(), raywalk.Renderer("vulkan")
        rest, triangles = sheet(50)
        node = scene.add_mesh(rest, triangles)
        for gain in (1.1, 1.2):
            node.set_vertices(gain * rest)
            before = renderer.statistics["uploaded_bytes"]
            renderer.render(scene, (8, 8), 1)
        self.assertLess(renderer.statistics["uploaded_bytes"] - before, 40 * len(rest))

    @on_both_back_ends
    def test_flow_leads_to_the_named_state_whatever_was_rendered_between(self, renderer):
        scene, near, far = two_squares()
        before = scene.copy()
        near.set_vertices(numpy.multiply(SQUARE[0], 1.5))
        far.translation = (0, 0.7, -2)
        for _ in range(2):
            back = renderer.render(scene, spp=1, aovs=["motion"], motion_to=before)["motion"]
            self.assert_near([back[20, 31], back[3, 6]], [(-11.5 / 3, -0.5 / 3), (0, 5)], 1e-2)
        ahead = renderer.render(before, spp=1, aovs=["motion"], motion_to=scene)["motion"]
        self.assert_near(ahead[20, 27], (3.75, 0.25), 1e-2)

    @on_both_back_ends
    def test_two_states_blur_an_edge_into_a_ramp(self, renderer):
        for move in (lambda other: setattr(other.nodes[0], "translation", (0.8, 0, 0)),
                     lambda other: other.nodes[0].set_vertices(numpy.add(SQUARE[0], (0.8, 0, 0))),
                     lambda other: other.camera.look_at((0.8, 0, 5), (0.8, 0, 0))):
            scene, _, far = two_squares()
            scene.remove(far)
            scene.set("render.background", "transparent")
            other = scene.copy()
            move(other)
            frame = renderer.render(scene, spp=32, motion_to=other, shutter=1, aovs=["object_id"])
            self.assert_near(frame.color[15:25, 24:36, 3].mean(0), numpy.clip((9.5 - numpy.arange(12)) / 8, 0, 1), 0.03)
            self.assertEqual(list(frame["object_id"][20, 29:31]), [1, 0])

    def test_parts_have_the_same_ids_in_a_copy_in_whatever_order_they_are_asked_for(self):
        scene = raywalk.Scene()
        for _ in range(2):
            scene.add_model(self.write("model.obj", "o tip\n" + TETRAHEDRON))
        other = scene.copy()
        self.assertEqual([node.parts[0].id for node in scene.nodes],
                         [node.parts[0].id for node in other.nodes[::-1]][::-1])

    def test_copies_are_independent_and_keep_ids_and_pictures(self):
        scene, near, _ = two_squares()
        scene.remove(near)
        model = scene.add_model(self.write("model.obj", "o tip\n" + TETRAHEDRON))
        image = numpy.random.default_rng(0).random((4, 4, 4), numpy.float32)
        scene.add_mesh(*SQUARE, raywalk.Material(color_map=image), uvs=[[0, 1], [1, 1], [1, 0], [0, 0]])
        renderer = raywalk.Renderer("cpu")
        first = renderer.render(scene, spp=4, aovs=["part_id"])
        for other in (scene.copy(), copy.deepcopy(scene), pickle.loads(pickle.dumps(scene))):
            frame = renderer.render(other, spp=4, aovs=["part_id"])
            self.assert_near(frame.color, first.color)
            self.assert_near(frame["part_id"], first["part_id"], 0)
            self.assertEqual([node.id for node in other.nodes], [node.id for node in scene.nodes])
            other.nodes[1].translation = (1, 2, 3)
            self.assert_near(model.translation, 0)
