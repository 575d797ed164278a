"""Real lenses, against the formulas of OpenCV's manual."""

import numpy

import raywalk
from workshop import Workshop, on_both_back_ends

SIZE = (96, 64)
LENSES = [(70, 0, {"distortion": [-0.28, 0.09, 0.002, -0.001, -0.01]}), (90, 3, {"distortion": [0.3, -0.1, 0, 0]}),
          (60, 0, {"distortion": [0.5, 0.02, 0.001, 0.001, 0, 0.8, 0.1, 0.002]}), (80, -4, {}),
          (30, 1, {"fisheye": [0.03, -0.004, 0.001, -0.0001]})]


def projected(points, pose, intrinsics, distortion=(), fisheye=None):
    x, y, z = numpy.moveaxis((points.astype(float) - pose[:3, 3]) @ pose[:3, :3], -1, 0)
    if fisheye:
        aside = numpy.hypot(x, y)
        angle = numpy.arctan2(aside, z)
        gain = angle * numpy.polyval([*fisheye[::-1], 1], angle ** 2) / aside
        x, y = gain * x, gain * y
    else:
        k1, k2, p1, p2, k3, k4, k5, k6 = [*distortion, *[0] * 8][:8]
        x, y = x / z, y / z
        s = x * x + y * y
        gain = numpy.polyval([k3, k2, k1, 1], s) / numpy.polyval([k6, k5, k4, 1], s)
        x, y = gain * x + 2 * p1 * x * y + p2 * (s + 2 * x * x), gain * y + p1 * (s + 2 * y * y) + 2 * p2 * x * y
    return numpy.stack([x, y, numpy.ones_like(x)], axis=-1) @ numpy.transpose(intrinsics)[:, :2]


class Lenses(Workshop):
    def in_a_ball(self):
        """Its inside's normal gives the place of each hit, as the shader's own ray found it."""
        scene = raywalk.load(self.write("ball.json", '{"raywalk": 1, "objects": [{"type": "sphere", "radius": 3}]}'))
        scene.camera.look_at((0, 0, 0), (1, 0.5, -2))
        return scene

    @on_both_back_ends
    def test_each_pixels_hit_projects_to_that_pixel(self, renderer):
        pixels = numpy.stack(numpy.meshgrid(*map(numpy.arange, SIZE)), axis=-1)
        for focal, skew, lens in LENSES:
            scene = self.in_a_ball()
            intrinsics = [[focal, skew, 45.3], [0, 1.05 * focal, 33.1], [0, 0, 1]]
            scene.camera.set_intrinsics(intrinsics, SIZE, **lens)
            self.assert_near(scene.camera.intrinsics(SIZE), intrinsics)
            scene.save(self.folder / "lens.json")
            scene = raywalk.load(self.folder / "lens.json")
            other = scene.copy()
            other.camera.look_at((0.05, 0, 0), (1, 0.55, -2))
            frame = renderer.render(scene, spp=1, aovs=["normal", "position", "z", "motion"], motion_to=other)
            pose = scene.camera.pose("opencv")
            for points in (frame["position"], -3 * frame["normal"]):
                self.assert_near(projected(points, pose, intrinsics, **lens), pixels, 1e-3)
            self.assert_near(frame["z"], frame["position"] @ pose[:3, 2])
            self.assert_near(projected(frame["position"], other.camera.pose("opencv"), intrinsics, **lens),
                             pixels + frame["motion"], 1e-3)

    def test_a_lens_that_folds_over_is_refused(self):
        scene = self.in_a_ball()
        intrinsics = [[50, 0, 47.5], [0, 50, 31.5], [0, 0, 1]]
        # The second rises again beyond its fold, and so reaches the corners.
        for lens in ({"distortion": [-0.4, 0, 0, 0]}, {"distortion": [-1.5, 0.9, 0, 0]}, {"fisheye": [-0.3, 0, 0, 0]}):
            with self.assertRaisesRegex(raywalk.InputError, "folds"):
                scene.camera.set_intrinsics(intrinsics, SIZE, **lens)
        self.assertIsNone(scene.camera.distortion)
        scene.camera.set_intrinsics(intrinsics, SIZE, numpy.array([[-0.1, 0, 0, 0, 0]]))
        self.assert_near(scene.camera.distortion, [-0.1, 0, 0, 0, 0])
        scene.set("camera.distortion.k1", -0.4)
        with self.assertRaisesRegex(raywalk.InputError, "folds"):
            raywalk.Renderer("cpu").render(scene)
