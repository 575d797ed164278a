"""Ray tracing on any Vulkan GPU, or on the CPU, with NumPy arrays in and out.

    scene = raywalk.load("model.glb")
    frame = raywalk.Renderer().render(scene, size=(320, 240), aovs=["z", "object_id"])
    frame.save("picture.png")
"""

from ._native import (Camera, DeviceError, Frame, Hits, InputError, Material, Node, Renderer, Scene, __version__,
                      load)

__all__ = ["Camera", "DeviceError", "Frame", "Hits", "InputError", "Material", "Node", "Renderer", "Scene",
           "__version__", "load"]
