"""A folder to run a packaged raywalk in. tools/test-ports builds and unpacks what these tests run."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PORTS = ROOT / "build-ports"
SEEDS = ROOT / "tests/fuzz/seeds"
SAMPLES = ROOT / "tests/formats/samples"
SMALL = ["--size", "64x48", "--spp", "2"]
# A triangle, in a format that assimp reads.
COLLADA = """<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/>
</node></visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


class Workshop(unittest.TestCase):
    program = []

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="raywalk-ports-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def call(self, *words, status=0, **variables):
        done = subprocess.run(list(map(str, words)), cwd=self.folder, env=os.environ | variables, timeout=600,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def raywalk(self, *words, **options):
        return self.call(*self.program, *words, **options)

    def write(self, name, content):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def error_between(self, first, second):
        """In levels of 255, by ImageMagick."""
        done = subprocess.run(["compare", "-metric", "MAE", first, second, "null:"], cwd=self.folder,
                              capture_output=True, text=True)
        return 255 * float(done.stderr.split("(")[1].rstrip(")"))
