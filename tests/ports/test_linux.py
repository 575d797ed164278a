"""The archives for Linux, unpacked on this system, on a bare Debian 13, and on nothing but glibc 2.28."""

import base64
import ctypes
import json
import re
import shutil
import struct
import subprocess
import zipfile

from workshop import COLLADA, PORTS, ROOT, SMALL, Workshop

PLAIN, WITH_OIDN = sorted((ROOT / "dist").glob("*linux*.tar.gz"), key=lambda file: "oidn" in file.name)
CPU = ["--backend", "cpu", *SMALL]


def unpacked(archive, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    subprocess.run(["tar", "-xf", archive, "--strip-components", "1", "--directory", folder], check=True)
    return folder


class Linux(Workshop):
    @classmethod
    def setUpClass(cls):
        cls.plain = unpacked(PLAIN, PORTS / "linux/with a blank")
        cls.with_oidn = unpacked(WITH_OIDN, PORTS / "linux/oidn")
        cls.program = [cls.plain / "bin/raywalk"]

    def works_in(self, root):
        """The archive that has more libraries stands for both."""
        unpacked(WITH_OIDN, root / "raywalk")
        (root / "proc").mkdir(exist_ok=True)
        (root / "a.dae").write_text(COLLADA)
        inside = ["unshare", "--mount", f"--mount-proc={root}/proc", "chroot", root, "/raywalk/bin/raywalk"]
        self.assertEqual(json.loads(self.call(*inside, "info", "a.dae", "--json").stdout)["area"], 0.5)
        self.call(*inside, "render", *SMALL, "--integrator", "path", "--denoise", "-o", "there.png")
        self.call(self.with_oidn / "bin/raywalk", "render", *CPU, "--integrator", "path", "--denoise", "-o", "here.png")
        self.assertLess(self.error_between(root / "there.png", "here.png"), 0.5)

    def test_it_is_small_and_asks_for_no_newer_glibc(self):
        self.assertLess(PLAIN.stat().st_size, 80 << 20)
        programs = [self.with_oidn / "bin/raywalk", *self.with_oidn.glob("lib/**/*.so*")]
        versions = re.findall(r"\bGLIBC_2\.(\d+)", self.call("objdump", "--private-headers", *programs).stdout)
        self.assertLessEqual(max(map(int, versions)), 28)

    def test_it_runs_on_glibc_2_28_alone(self):
        glibc = ROOT / "build-linux-libraries/prefix/x86_64-conda-linux-gnu/sysroot/lib64"
        self.assertIn("version 2.28", self.call(glibc / "ld-linux-x86-64.so.2", glibc / "libc.so.6").stdout)
        (self.folder / "old/lib64").mkdir(parents=True)
        for name in ("ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6", "libdl.so.2", "librt.so.1", "libpthread.so.0"):
            shutil.copy(glibc / name, self.folder / "old/lib64")
        self.works_in(self.folder / "old")

    def test_it_runs_on_a_bare_debian_13(self):
        self.works_in(PORTS / "debian-13")

    def test_the_hosts_driver_draws_what_the_cpu_does(self):
        self.raywalk("diff", "default", *SMALL, RAYWALK_VALIDATE="1")

    def test_the_window_opens(self):
        script = '"$0" --stats stats.json & xdotool search --sync --name "^raywalk - " sleep 2; kill $!; wait $!'
        server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
        with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as screen:
            try:
                self.call("sh", "-c", script, *self.program, status=143, DISPLAY=":" + screen.stdout.readline().strip(),
                          XDG_STATE_HOME=str(self.folder), WAYLAND_DISPLAY="")
            finally:
                screen.terminate()
        self.assertIn("camera", json.loads((self.folder / "stats.json").read_text()))

    def test_a_host_with_a_newer_cxx_library_keeps_its_own(self):
        home = unpacked(PLAIN, self.folder / "home")
        link = home / "lib/raywalk/libstdc++.so.6"
        hosts = "/usr/lib/x86_64-linux-gnu/libstdc++.so.6.0."
        self.assertNotIn(hosts, self.call(home / "bin/raywalk", "--version", LD_DEBUG="files").stderr)
        # The host's file takes the carried one's content and a later version's name, in a namespace of its own.
        newer = self.folder / "libstdc++.so.6.0.100"
        shutil.copy(link, newer)
        (self.folder / "upper").mkdir()
        (self.folder / "upper/libstdc++.so.6").symlink_to(newer)
        shutil.copy(home / "lib/raywalk/libgcc_s.so.1", self.folder / "upper")
        script = 'mount -t overlay none -o lowerdir=upper:$1 $1 && LD_DEBUG=files "$0" --version'
        done = self.call("unshare", "--mount", "sh", "-c", script, home / "bin/raywalk", "/usr/lib/x86_64-linux-gnu")
        self.assertEqual((done.stdout.count("raywalk"), f"calling init: {newer}" in done.stderr), (1, True))

    def test_a_zipped_collada_file_opens(self):
        """It is packed again with libzip, two of whose functions have namesakes in conda-forge's assimp."""
        with zipfile.ZipFile(self.folder / "a.zae", "w") as archive:
            archive.writestr("a.dae", COLLADA.replace("<node>", "<node><translate>5400000.1 0 0</translate>"))
        self.assertEqual(json.loads(self.raywalk("info", "a.zae", "--json").stdout)["area"], 0.5)

    def test_the_second_vertex_codec_of_meshopt_opens(self):
        library = ctypes.CDLL(str(next(self.plain.glob("lib/raywalk/libmeshoptimizer.so*"))))
        packed, size = ctypes.create_string_buffer(999), ctypes.c_size_t
        corners = struct.pack("9f", 0, 0, 0, 2, 0, 0, 0, 3, 0)
        length = library.meshopt_encodeVertexBufferLevel(packed, size(999), corners, size(3), size(12), 2, 1)
        self.assertEqual(packed.raw[0], 0xA1)
        self.write("a.gltf", json.dumps({
            "asset": {"version": "2.0"}, "extensionsRequired": ["KHR_meshopt_compression"],
            "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 1, "byteLength": 36, "extensions": {"KHR_meshopt_compression": {
                "buffer": 0, "byteLength": length, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}}}],
            "buffers": [{"byteLength": length, "uri": "data:;base64," + base64.b64encode(packed.raw[:length]).decode()},
                        {"byteLength": 36}]}))
        self.assertEqual(json.loads(self.raywalk("info", "a.gltf", "--json").stdout)["bounds"]["upper"], [2, 3, 0])

    def test_open_image_denoise_is_the_default_of_the_second_archive_and_lowers_the_error(self):
        render = [self.with_oidn / "bin/raywalk", "render", "--backend", "cpu", "--integrator", "path",
                  "--size", "160x90"]
        self.call(*render, "--spp", "256", "-o", "truth.png")
        for name, options in ("noisy", []), ("auto", ["--denoise"]), ("oidn", ["--denoiser", "oidn"]):
            self.call(*render, "--spp", "2", *options, "-o", f"{name}.png")
        self.assertEqual(self.error_between("auto.png", "oidn.png"), 0)
        self.assertLess(self.error_between("oidn.png", "truth.png"), 0.6 * self.error_between("noisy.png", "truth.png"))
        refusal = self.raywalk("render", "--denoiser", "oidn", "-o", "a.png", status=2)
        self.assertIn("built without Open Image Denoise", refusal.stderr)
