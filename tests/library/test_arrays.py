"""Images and lights as arguments, and reading a scene back."""

import numpy

import raywalk
from workshop import SQUARE, TETRAHEDRON, Workshop, on_both_back_ends, two_squares

UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
DOWN = [[-0.5, 0.5, 5], [0.5, -0.5, 5]], [[0, 0, -1]] * 2


def quarters(pixels):
    return numpy.asarray(pixels).repeat(16, axis=0).repeat(16, axis=1)


class Arrays(Workshop):
    @on_both_back_ends
    def test_bytes_are_srgb_and_the_first_row_is_the_top(self, renderer):
        levels = quarters([[[128, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]])
        for image, red in ((levels.astype(numpy.uint8), 0.2159), (levels / 255, 0.502)):
            scene, near, _ = two_squares()
            scene.remove(near)
            node = scene.add_mesh(*SQUARE, raywalk.Material(color_map=image), uvs=UVS)
            frame = renderer.render(scene, spp=1, aovs=["albedo", "material_id"])
            self.assert_near([frame["albedo"][15, 15], frame["albedo"][25, 25]], [(red, 0, 0), (1, 1, 0)], 3e-3)
            hits = renderer.intersect(scene, *DOWN, surfaces=True)
            self.assert_near(hits.albedo, [(red, 0, 0), (1, 1, 0)], 3e-3)
            self.assert_near(hits.uv, [(0.25, 0.25), (0.75, 0.75)])
            self.assert_near(hits.material, frame["material_id"][15, 15], 0)
            self.assert_near(node.materials[0].maps["color"][..., :3], image)
        with self.assertRaisesRegex(raywalk.InputError, "surfaces=True"):
            renderer.intersect(scene, *DOWN).uv

    @on_both_back_ends
    def test_an_images_alpha_cuts_holes_that_rays_may_ignore(self, renderer):
        scene, near, _ = two_squares()
        scene.remove(near)
        scene.add_mesh(*SQUARE, raywalk.Material(color_map=quarters([[[1., 1, 1, 0]], [[1, 1, 1, 1]]])), uvs=UVS)
        self.assert_near(renderer.intersect(scene, *DOWN).distance, [7, 5])
        self.assert_near(renderer.intersect(scene, *DOWN, cutouts=False).distance, [5, 5])

    def test_lights_and_an_environment_give_their_light_on_paper(self):
        scene, near, _ = two_squares()
        near.set_material(raywalk.Material(0.5, specular=0))
        renderer = raywalk.Renderer("cpu")
        scene.set_environment(numpy.full((8, 16, 3), 0.4), intensity=2)
        self.assertEqual(scene.get("lights"), [])
        self.assert_near(renderer.render(scene, spp=1).color[20, 20, :3], 0.4, 0.01)
        scene.set("sky.intensity", 0)
        path = scene.add_light("spot", position=(0, 0, 2), direction=(0, 0, -1), intensity=4 * numpy.pi,
                               angles=(20, 30))
        self.assertEqual(scene.get(path + ".outer_angle"), 30)
        self.assert_near(renderer.render(scene, spp=1).color[20, 20, :3], 0.5, 0.01)
        scene.clear_lights()
        self.assert_near(renderer.render(scene, spp=1).color[20, 20, :3], 0)

    def test_a_scene_reads_back(self):
        scene, near, _ = two_squares()
        model = scene.add_model(self.write("model.obj", "o tip\n" + TETRAHEDRON))
        model.translation, model.rotation = (0, 0, 1), (0, 0, numpy.sin(numpy.pi / 8), numpy.cos(numpy.pi / 8))
        self.assert_near(model.bounds, [(-0.5 ** 0.5, 0, 1), (0.5 ** 0.5, 0.5 ** 0.5, 2)])
        model.rotation = (0, 0, 0, 1)
        self.assert_near(model.parts[0].bounds, [(0, 0, 1), (1, 1, 2)])
        self.assertEqual(model.vertices[model.triangles].shape, (4, 3, 3))
        self.assertEqual([(each.name, list(each.color), each.roughness) for each in near.materials],
                         [("red", [1, 0, 0], 0.5)])
        self.assertEqual(scene.get("objects.far.translate"), [0, 0, -2])
        self.assertEqual(scene.get("objects.near.positions"), SQUARE[0])
        self.assertEqual(scene.get("materials.red.roughness"), 0.5)
        self.assertEqual(scene.get("camera.eye"), [0, 0, 5])

    def test_bad_arrays_name_their_cause(self):
        scene, node, _ = two_squares()
        for cause, call in [("channels", lambda: raywalk.Material(color_map=numpy.zeros((4, 4, 2)))),
                            ("normal_map", lambda: raywalk.Material(normal_map=numpy.full((4, 4, 3), 128))),
                            ("colour", lambda: node.set_material(raywalk.Material(colour_map=[[1.]]))),
                            ("255", lambda: node.set_material(raywalk.Material(color_map=[[200.]]))),
                            ("NaN", lambda: scene.set_environment([[numpy.nan]])),
                            ("sides", lambda: scene.set_environment(numpy.zeros((0, 4, 3)))),
                            ("uvs", lambda: scene.add_mesh(*SQUARE, uvs=UVS[1:])),
                            ("ball", lambda: scene.add_light("point", radius=1)),
                            ("laser", lambda: scene.add_light("laser")),
                            ("colour", lambda: scene.get("sky.colour"))]:
            with self.subTest(cause), self.assertRaisesRegex(raywalk.InputError, cause):
                call()
