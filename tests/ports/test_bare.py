"""A build without the optional libraries."""

import json
import struct
import zlib

from workshop import PORTS, SAMPLES, SEEDS, SMALL, Workshop


def gltf_with(primitive, view):
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "extensions": primitive}]}],
        "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"} | ({"bufferView": 0} if view else {})],
        "bufferViews": [{"buffer": 1 if view else 0, "byteLength": 36, "extensions": view}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + 48 * "A"}, {"byteLength": 36}]})


class Bare(Workshop):
    program = [PORTS / "bare/raywalk"]

    def refuses(self, library, *words):
        self.assertIn(f"the library {library}, which this raywalk was built without",
                      self.raywalk(*words, status=2).stderr)

    def test_the_other_formats_still_render(self):
        for name in ("sample.gltf", "sample.obj", "sample.ply", "sample.nff"):
            self.raywalk("render", SAMPLES / name, *SMALL, "--backend", "cpu", "-o", "a.jpg")

    def test_a_model_names_its_library(self):
        meshopt = {"buffer": 0, "byteLength": 36, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}
        draco = {"bufferView": 0, "attributes": {"POSITION": 0}}
        for library, name, content in [
                ("assimp", "a.fbx", (SEEDS / "fbx/keyed").read_bytes()),
                ("pugixml", "a.3mf", (SEEDS / "3mf/materials").read_bytes()),
                ("libzip", "a.zip", (SEEDS / "zip/obj").read_bytes()),
                ("Draco", "a.gltf", gltf_with({"KHR_draco_mesh_compression": draco}, {})),
                ("meshoptimizer", "b.gltf", gltf_with({}, {"EXT_meshopt_compression": meshopt}))]:
            with self.subTest(library):
                self.refuses(library, "info", self.write(name, content))

    def test_an_image_names_its_library(self):
        for library, name, content in [("OpenEXR", "a.exr", b"v/1\x01"), ("libtiff", "a.tif", b"II*\0"),
                                       ("libwebp", "a.webp", b"RIFF\0\0\0\0WEBP"),
                                       ("zstd", "a.ktx2", (SEEDS / "ktx2/uastc-zstandard").read_bytes())]:
            with self.subTest(library):
                self.refuses(library, "render", *SMALL, "-o", "a.png", "--environment", self.write(name, content))

    def test_a_colour_profile_names_its_library(self):
        self.raywalk("render", *SMALL, "--backend", "cpu", "-o", "plain.png")
        plain, gamma = (self.folder / "plain.png").read_bytes(), b"gAMA" + struct.pack(">I", 100000)
        pixels = plain.index(b"IDAT") - 4
        self.write("linear.png", plain[:33] + struct.pack(">I8sI", 4, gamma, zlib.crc32(gamma)) + plain[pixels:])
        self.refuses("Little CMS 2", "render", *SMALL, "-o", "a.png", "--environment", "linear.png")

    def test_an_exr_is_refused_before_it_is_rendered(self):
        self.refuses("OpenEXR", "render", "--spp", "1000000", "-o", "a.exr")
