"""Lets pip build the Python module with CMake."""

import os
import re
import shutil
import sys
from pathlib import Path

import pybind11
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class CMakeBuild(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        self.spawn(["cmake", "--preset", "release", "-B", self.build_temp, "-DRAYWALK_PYTHON=ON", "-DBUILD_TESTING=OFF",
                    "-DRAYWALK_WERROR=OFF", f"-DPython_EXECUTABLE={sys.executable}",
                    f"-Dpybind11_DIR={pybind11.get_cmake_dir()}"])
        self.spawn(["cmake", "--build", self.build_temp, "--target", "python", "--parallel", str(os.cpu_count())])
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(self.build_temp, "python", "raywalk", target.name), target)


setup(version=re.findall(r"project\(raywalk VERSION ([0-9.]+)", Path("CMakeLists.txt").read_text())[0],
      ext_modules=[Extension("raywalk._native", [])], cmdclass={"build_ext": CMakeBuild})
