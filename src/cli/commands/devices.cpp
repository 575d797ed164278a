#include <fmt/core.h>
#include <json/value.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "core/printable.h"
#include "gpu/vulkan/device_list.h"

namespace raywalk {

int devicesCommand(const Options& options) {
    const std::vector<DeviceInfo> devices = listDevices();
    const int chosen = chooseDevice(devices, options.backend.device).index;
    Json::Value list(Json::arrayValue);
    std::string text;
    for (const DeviceInfo& device : devices) {
        Json::Value& entry = list.append({});
        entry["index"] = device.index;
        entry["name"] = device.name;
        entry["uuid"] = "GPU-" + device.uuid;
        entry["kind"] = deviceKindName(device.kind);
        entry["driver"] = device.driver;
        entry["memory_bytes"] = device.heapBytes;
        entry["ray_query"] = device.rayQuery;
        entry["usable"] = device.unusableBecause.empty();
        entry["chosen"] = device.index == chosen;
        text += fmt::format("{} {}  {}\n     {}, {}, {:.1f} GiB, {}ray queries\n", device.index == chosen ? '*' : ' ',
                            device.index, printable(device.name), deviceKindName(device.kind), printable(device.driver),
                            double(device.heapBytes) / (1 << 30), device.rayQuery ? "" : "no ");
        if (!device.unusableBecause.empty()) text += fmt::format("     unusable: {}\n", device.unusableBecause);
    }
    printResult(options.json ? jsonText(list) : text + "* marks the one that --backend vulkan would use\n");
    return kExitSuccess;
}

}  // namespace raywalk
