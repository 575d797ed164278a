#include "core/platform.h"
#include "formats/ifc/step.h"
#include "formats/models/assimp_files.h"
#include "formats/models/gltf_file.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {
namespace {

std::string ifcWith(std::string_view old, std::string_view now) {
    std::string text = ifcFile();
    return text.replace(text.find(old), old.size(), now);
}

// While it lives, programs are found and results are cached only there.
class IfcSandbox : public ScratchFolder {
public:
    IfcSandbox() {
        for (const char* name : {"PATH", "XDG_CACHE_HOME"}) {
            before_.emplace_back(name, environmentVariable(name).value_or(""));
            setEnvironmentVariable(name, path().string());
        }
    }
    ~IfcSandbox() {
        for (const auto& [name, value] : before_) setEnvironmentVariable(name, value);
    }
    IfcSandbox(const IfcSandbox&) = delete;
    IfcSandbox& operator=(const IfcSandbox&) = delete;

    void installConverter(const std::string& command) const {
        writeProgram("IfcConvert", "[ $1 = --version ] && exit\n" + command);
    }

private:
    std::vector<std::pair<const char*, std::string>> before_;
};

TEST_CASE("IFC: lengths become metres, whatever the unit, also in an archive") {
    const auto [unit, metres] = GENERATE(table<std::string, float>(
        {{"IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.);", 0.001f},
         {"IFCCONVERSIONBASEDUNIT(#80,.LENGTHUNIT.,'inch',#81);\n#80=IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0);\n"
          "#81=IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(25.4),#82);\n#82=IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.);",
          0.0254f}}));
    const std::string text = ifcWith("IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);", unit);
    CHECK(isNear(lastModel(parseScene("a.ifc", text)).bounds.upper / metres, {1.3f, 2, 0}));
    CHECK(isNear(lastModel(parseScene("a.ifczip", zipOf({{"a.ifc", text}}))).bounds.upper / metres, {1.3f, 2, 0}));
}

TEST_CASE("IFC: equal materials are one") {
    const IfcSandbox sandbox;
    const auto materialCount = [](std::string_view secondColor) {
        std::string text = ifcWith("#25,#20,$);", R"(#25,#32,$);
#30=IFCFACETEDBREP(#17);
#31=IFCSHAPEREPRESENTATION(#2,'Body','Brep',(#30));
#32=IFCPRODUCTDEFINITIONSHAPE($,$,(#31));)");
        for (const auto& [first, solid, color] :
             {std::tuple(4, 18, std::string_view("1.,0.,0.")), std::tuple(5, 30, secondColor)}) {
            text.insert(text.find("#90=IFC"), fmt::format(R"(#{0}0=IFCCOLOURRGB($,{2});
#{0}1=IFCSURFACESTYLESHADING(#{0}0);
#{0}2=IFCSURFACESTYLE('Paint {0}',.BOTH.,(#{0}1));
#{0}3=IFCPRESENTATIONSTYLEASSIGNMENT((#{0}2));
#{0}4=IFCSTYLEDITEM(#{1},(#{0}3),$);
)",
                                                          first, solid, color));
        }
        return parseScene("a.ifc", text).scene.materials.size();
    };
    CHECK(materialCount("1.,0.,0.") == 1);
    CHECK(materialCount("0.,1.,0.") == 2);
}

TEST_CASE("IFC: where IfcConvert fails on IFC 2x3, assimp reads it, with a warning") {
    const IfcSandbox sandbox;
    sandbox.installConverter("echo '[Error] [noon] No roof' >&2; exit 1");
    const LoadedScene loaded = parseScene("a.ifc", ifcFile());
    CHECK(isNear(lastModel(loaded).bounds.upper, {1.3f, 2, 0}));
    CHECK(anyHolds(loaded.warnings, "No roof; assimp has read it instead"));
}

TEST_CASE("IFC: texts have escapes") {
    CHECK(ifc::stepString(R"('T\X2\00FC\X0\r ''A'' \X\E4 \S\d \\')") == "T\xC3\xBCr 'A' \xC3\xA4 \xC3\xA4 \\");
    CHECK(ifc::stepString(R"('\X4\0001F600\X0\\X2\D83DDE00\X0\')") == "\U0001F600\U0001F600");
}

TEST_CASE("IFC: without IfcConvert, a file of IFC 4 says what to install") {
    const IfcSandbox sandbox;
    const std::string text = ifcWith("IFC2X3", "IFC4");
    // assimp 5.2 reads its plain solids, and later versions read none of it.
    const std::string refusal = refusalOf("a.ifc", text);
    CHECK((holds(refusal, "install IfcOpenShell") ||
           anyHolds(parseScene("a.ifc", text).warnings, "install IfcOpenShell")));
    CHECK(
        holds(refusalOf("a.ifc", text.substr(0, text.find("#1=")) + "ENDSEC;"), "is \"IFC4\"; to open that, install"));
}

TEST_CASE("IFC: IfcConvert runs once, and its elements get their names and classes") {
    const IfcSandbox sandbox;
    GltfFile converted;
    converted.lists["nodes"] = R"({"mesh": 0, "name": "e"})";
    sandbox.installConverter(R"(/bin/cp "${0%/*}/made.glb" "$5")");
    sandbox.write("made.glb", converted.glb());
    for (int load = 0; load < 2; ++load) {
        const LoadedScene loaded = parseScene("a.ifc", ifcWith("IFC2X3", "IFC4"));
        const std::vector<ModelNode>& nodes = lastModel(loaded).nodes;
        CHECK(loaded.format == "ifc");
        CHECK(nodes.at(0).name == "Jib");
        CHECK(nodes.at(nodes[0].parent).name == "IFCWALL");
        sandbox.installConverter("echo '[Error] [noon] No roof' >&2; exit 1");
    }
    CHECK(refusalOf("a.ifc", ifcWith("IFC2X3", "IFC4X3")) == "a.ifc: cannot be read: IfcConvert says: No roof");
}

}  // namespace
}  // namespace raywalk::test
