"""The zip for Windows, under Wine. The command line's own tests cover what it shares with Linux."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import termios
import time

from workshop import COLLADA, PORTS, ROOT, SAMPLES, SMALL, Workshop

WINE = ROOT / "tools/wine"
EXE = next(PORTS.glob("windows/*/raywalk.exe"))
LINUX = ROOT / "build/raywalk"
LOCAL_DATA = next(ROOT.glob("build-wine/prefix/drive_c/users/*/AppData/Local"))
CPU = ["--backend", "cpu", *SMALL]


def windows_name(file):
    return "Z:" + str(file).replace("/", "\\")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came to that"
        time.sleep(0.1)
    return found


class Commands(Workshop):
    program = [WINE, EXE]

    def test_it_needs_only_the_systems_libraries(self):
        system = "advapi32|bcrypt|gdi32|imm32|kernel32|ntdll|ole32|shell32|shlwapi|user32|winmm|ws2_32|api-ms-win-.*"
        for program in EXE, EXE.parent / "programs/ffmpeg.exe":
            names = re.findall(r"DLL Name: (.*)\.dll", self.call("objdump", "-p", program).stdout, re.IGNORECASE)
            self.assertIn("kernel32", map(str.lower, names))
            self.assertEqual([name for name in names if not re.fullmatch(system, name.lower())], [])

    def test_it_has_its_icon_and_version(self):
        resources = self.call(ROOT / "build-mingw/bin/x86_64-w64-mingw32-windres", "-J", "coff", "-O", "rc", EXE).stdout
        self.assertIn("GLFW_ICON", resources)
        self.assertIn(f'"FileVersion", "{self.raywalk("--version").stdout.split()[1]}"', resources)

    def test_without_a_vulkan_loader_it_renders_on_the_cpu(self):
        self.raywalk("render", *SMALL, "-o", "a.png", WINEDLLOVERRIDES="vulkan-1=")
        refusal = self.raywalk("render", "--backend", "vulkan", "-o", "a.png", status=3, WINEDLLOVERRIDES="vulkan-1=")
        self.assertIn("driver for your GPU", refusal.stderr)

    def test_cmd_redirects_its_output_and_gets_its_status(self):
        self.write("run.bat", f'@"{windows_name(EXE)}" info default --json > info.json\r\n'
                              f'@"{windows_name(EXE)}" info missing.glb 2> error.txt\r\n@exit %errorlevel%\r\n')
        self.call(WINE, "cmd", "/c", "run.bat", status=2)
        self.assertEqual(json.loads((self.folder / "info.json").read_text())["format"], "native")
        self.assertIn("missing.glb: cannot be read", (self.folder / "error.txt").read_text())

    def test_paths_may_be_long_and_in_any_script(self):
        deep = self.folder.joinpath("a b", "日本語 é", "Ελληνικά 😀", *5 * [60 * "x"])
        shutil.copytree(SAMPLES, deep)
        (deep / "куб.dae").write_text(COLLADA)
        self.call(LINUX, "render", deep / "sample.obj", *CPU, "-o", "linux.png")
        for name in (windows_name(deep), f"z:{deep}", "\\\\?\\" + windows_name(deep), deep.relative_to(self.folder)):
            self.raywalk("render", f"{name}\\sample.obj", *CPU, "-o", f"{name}\\画.png")
            self.assertLess(self.error_between(deep / "画.png", "linux.png"), 0.1)
            (deep / "画.png").unlink()
        self.raywalk("render", windows_name(deep / "куб.dae"), *CPU, "--turntable", "2", "--video", deep / "映.mp4")
        self.assertGreater((deep / "映.mp4").stat().st_size, 0)

    def test_a_scene_saved_there_opens_on_linux(self):
        shutil.copytree(SAMPLES, self.folder / "in")
        self.raywalk("convert", "in\\sample.obj", "-o", "saved.json")
        self.raywalk("bundle", "saved.json", "-o", "sent")
        for scene in "saved.json", "sent/saved.json":
            self.assertNotIn("\\", (self.folder / scene).read_text())
            self.assertEqual(self.call(LINUX, "info", scene).stderr, "")

    def test_shaders_are_kept_in_the_users_own_folder(self):
        shutil.rmtree(LOCAL_DATA / "raywalk", ignore_errors=True)
        self.raywalk("render", SAMPLES / "sample.stl", "--backend", "vulkan", *SMALL, "-o", "a.png", XDG_CACHE_HOME="")
        self.assertTrue(any(LOCAL_DATA.glob("raywalk/cache/*/*.cached")))

    def test_parts_of_both_systems_merge_on_each(self):
        # The model names its maps as a user of Windows may.
        shutil.copytree(SAMPLES, self.folder / "in")
        self.write("in/sample.obj", (SAMPLES / "sample.obj").read_text().replace("sample.mtl", ".\\Sample.MTL"))
        job = ["render", "in/sample.obj", *CPU, "--integrator", "path"]
        self.raywalk(*job, "--part", "1/2", "-o", "1.part")
        self.call(LINUX, *job, "--part", "2/2", "-o", "2.part")
        self.call(LINUX, *job, "-o", "whole.png")
        self.raywalk("merge", "*.part", "-o", "there.png")
        self.call(LINUX, "merge", "1.part", "2.part", "-o", "here.png")
        for merged in "there.png", "here.png":
            self.assertLess(self.error_between(merged, "whole.png"), 0.1)

    def test_a_render_that_ctrl_c_stops_on_one_system_resumes_on_the_other(self):
        shutil.copy(SAMPLES / "sample.nff", self.folder)
        job = ["render", "sample.nff", "--backend", "cpu", "--size", "64x48", "--spp", "1000000", "-o", "a.png",
               "--checkpoint", "a.film", "--checkpoint-every", "0.1"]
        for first, second in (self.program, [LINUX]), ([LINUX], self.program):
            command = [*first, *job, "--time", "600"]
            with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as running:
                wait_for((self.folder / "a.film").exists)
                running.send_signal(signal.SIGINT)
            self.assertEqual((running.returncode, (self.folder / "a.png").exists()), (130, True))
            self.assertIn("resum", self.call(*second, *job, "--resume", "--time", "0.2").stderr)
            for file in self.folder.glob("a*"):
                file.unlink()

    def test_a_report_does_not_tell_the_users_folders(self):
        scene = self.write("jane doe/a.json", '{"raywalk": 1, "objects": "none"}')
        self.raywalk("diff", windows_name(scene), "default", *SMALL, "--html", "jane doe/report.html", status=2)
        self.assertNotIn(self.folder.name, (self.folder / "jane doe/report.html").read_text())

    def test_a_full_disk_leaves_the_old_file_whole(self):
        (self.folder / "disk").mkdir()
        self.call("mount", "-t", "tmpfs", "-o", "size=8k", "none", "disk")
        self.addCleanup(self.call, "umount", "--lazy", "disk")
        old = self.write("disk/a.ppm", "old")
        self.assertIn("cannot be written", self.raywalk("render", *CPU, "-o", "disk/a.ppm", status=3).stderr)
        self.assertEqual((old.read_text(), list(old.parent.iterdir())), ("old", [old]))

    def test_the_terminal_draws_in_colour_moves_by_the_keys_and_quits(self):
        """Wine's console rewrites what is drawn, so only some of it can be looked for."""
        outer, inner = os.openpty()
        self.addCleanup(os.close, outer)
        termios.tcsetwinsize(inner, (20, 100))
        os.set_blocking(outer, False)
        shown = bytearray()

        def shows(text):
            with contextlib.suppress(OSError):
                while piece := os.read(outer, 1 << 16):
                    shown.extend(piece)
            return text in shown

        with subprocess.Popen([*self.program, "term", "maze", "--backend", "cpu", "--stats", "stats.json"],
                              cwd=self.folder, stdin=inner, stdout=inner, stderr=inner,
                              env=os.environ | {"TERM": "", "NO_COLOR": ""}) as running:
            os.close(inner)
            wait_for(lambda: shows(b"quit"))
            for key in 5 * [b"w"] + 5 * [b"\x1b[D"] + [b"\x1b"]:
                os.write(outer, key)
                time.sleep(0.2)
                shows(b"")
            wait_for(lambda: shows(b"") and running.poll() is not None)
        self.assertEqual((running.returncode, shows(b"\x1b[48;2;"), shows(b"\x1b[?1049l")), (0, True, True))
        camera = json.loads((self.folder / "stats.json").read_text())["camera"]
        self.assertLess(camera["eye"][2], 7.9)
        self.assertLess(camera["look_at"][0], camera["eye"][0] - 0.1)


class Window(Workshop):
    def windows(self, name):
        found = subprocess.run(["xdotool", "search", "--onlyvisible", "--name", name], capture_output=True, text=True)
        return found.stdout.split()

    def open(self, *files, title="^raywalk - "):
        """As Explorer does it: with a new console, and no streams."""
        self.addCleanup(wait_for, lambda: not self.windows("."))
        self.addCleanup(subprocess.run, [WINE, "taskkill", "/f", "/im", "raywalk.exe"], capture_output=True)
        shutil.rmtree(LOCAL_DATA / "raywalk/state", ignore_errors=True)
        subprocess.run([WINE, "start", windows_name(EXE), *map(windows_name, files)], check=True,
                       env=os.environ | {"XDG_STATE_HOME": ""})
        return self.focus(title)

    def focus(self, title):
        window = wait_for(lambda: self.windows(title))[0]
        self.call("xdotool", "windowfocus", "--sync", window, "sleep", "0.5")
        return window

    def await_picture(self, window):
        wait_for(lambda: int(self.call("import", "-silent", "-window", window, "-format", "%k", "info:").stdout) > 2000)

    def test_a_double_click_opens_the_default_scene_and_no_console(self):
        window = self.open(title="^raywalk - default")
        self.await_picture(window)
        self.assertEqual(self.windows("."), [window])
        self.call("xdotool", "key", "ctrl+q")
        wait_for(lambda: not self.windows("."))

    def test_a_dropped_model_opens_and_is_saved_through_the_systems_dialog(self):
        window = self.open(self.write("é 日本.stl", (SAMPLES / "sample.stl").read_bytes()))
        self.await_picture(window)
        self.assertIn("é 日本.stl", self.call("xdotool", "getwindowname", window, LC_ALL="C.UTF-8").stdout)
        self.call("xdotool", "key", "ctrl+s")
        self.focus("^Save")
        self.call("xdotool", "key", "Return")
        wait_for((self.folder / "é 日本.json").exists)
        self.call(LINUX, "info", "é 日本.json")
        self.assertIn("é 日本", (LOCAL_DATA / "raywalk/state/recent.txt").read_text())

    def test_the_window_follows_the_screens_scale_and_stays_on_the_screen(self):
        setting = [WINE, "reg", "add", "HKCU\\Control Panel\\Desktop", "/v", "LogPixels", "/t", "REG_DWORD", "/f", "/d"]
        self.addCleanup(self.call, *setting, 96)
        self.call(*setting, 120)
        place = self.call("xdotool", "getwindowgeometry", "--shell", self.open()).stdout
        x, y, width, height = (int(re.search(rf"^{key}=(.*)", place, re.M)[1]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        self.assertEqual((width, height), (1600, 900))
        self.assertTrue(0 < x < 1920 - width and 0 < y < 1200 - height, place)

    def test_a_dropped_file_that_is_bad_says_so_in_a_box(self):
        self.open(self.write("bad.glb", "nothing"), title="^raywalk: cannot")
        self.call("xdotool", "key", "Return")
        wait_for(lambda: not self.windows("."))
