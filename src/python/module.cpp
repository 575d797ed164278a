#include "python/conversions.h"

namespace raywalk::python {
namespace {

template <typename Error>
void bindError(py::module_& module, const char* name, PyObject* base, const char* description) {
    static const py::handle type = py::exception<Error>(module, name, base).release();
    type.attr("__doc__") = description;
    type.attr("__module__") = "raywalk";
    py::register_local_exception_translator(
        [](std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
            try {
                if (thrown) std::rethrow_exception(thrown);
            } catch (const Error& error) {
                PyErr_SetObject(type.ptr(), textOf(error.what()).ptr());
            }
        });
}

}  // namespace
}  // namespace raywalk::python

PYBIND11_MODULE(_native, module) {
    using namespace raywalk::python;
    module.attr("__version__") = RAYWALK_VERSION;
    bindError<raywalk::InputError>(module, "InputError", PyExc_ValueError, "A bad argument or a bad file.");
    bindError<raywalk::DeviceError>(module, "DeviceError", PyExc_RuntimeError,
                                    "No usable device; or the device, its memory or the disk failed.");
    bindScene(module);
    bindRenderer(module);
}
