#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Small files in the formats that assimp reads. Each holds the triangle (0,0,0), (1,0,0), (0,0,2), with z up.
namespace raywalk::test {

template <typename... Values>
std::string packedBytes(Values... values) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
    return bytes;
}

struct ColladaFile {
    std::string positions = "0 0 0 1 0 0 0 0 2";
    std::string nodes = R"(<node id="n1" name="Sail"><instance_geometry url="#g"><bind_material><technique_common>
        <instance_material symbol="s" target="#m"/></technique_common></bind_material></instance_geometry></node>)";
    std::string diffuse = "<color>0.5 0.25 0 1</color>";
    std::string libraries;

    [[nodiscard]] std::string text() const {
        return fmt::format(R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><up_axis>Z_UP</up_axis></asset>{}
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><phong><diffuse>{}</diffuse>
  <shininess><float>30</float></shininess></phong></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="Canvas"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="a" count="9">{}</float_array><technique_common>
    <accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
    <param name="Z" type="float"/></accessor></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="scene">{}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>)",
                           libraries, diffuse, positions, nodes);
    }
};

// A library with one number keyed twice. `more` has further sources and the sampler's inputs for them.
inline std::string colladaAnimation(std::string_view target, std::string_view times, std::string_view values,
                                    std::string_view moreSources = "", std::string_view moreInputs = "") {
    const auto source = [](std::string_view id, std::string_view numbers) {
        return fmt::format(R"(<source id="{0}"><float_array id="{0}-a" count="2">{1}</float_array><technique_common>
            <accessor source="#{0}-a" count="2"><param name="X" type="float"/></accessor></technique_common></source>)",
                           id, numbers);
    };
    return fmt::format(R"(<library_animations><animation id="move">{}{}{}<sampler id="s">
        <input semantic="INPUT" source="#times"/><input semantic="OUTPUT" source="#values"/>{}</sampler>
        <channel source="#s" target="{}"/></animation></library_animations>)",
                       source("times", times), source("values", values), moreSources, moreInputs, target);
}

// In metres, with a pivot, and with `image` as an embedded colour map in base64.
inline std::string fbxFile(std::string_view image) {
    return R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
GlobalSettings:  {
    Properties70:  {
        P: "UpAxis", "int", "Integer", "",2
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "UnitScaleFactor", "double", "Number", "",100
    }
}
Objects:  {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 {
            a: 0,0,0,1,0,0,0,0,2
        }
        PolygonVertexIndex: *3 {
            a: 0,1,-3
        }
        LayerElementMaterial: 0 {
            MappingInformationType: "AllSame"
            ReferenceInformationType: "IndexToDirect"
            Materials: *1 {
                a: 0
            }
        }
        Layer: 0 {
            LayerElement:  {
                Type: "LayerElementMaterial"
                TypedIndex: 0
            }
        }
    }
    Model: 2, "Model::Sail", "Mesh" {
        Properties70:  {
            P: "RotationPivot", "Vector3D", "Vector", "",3,4,5
        }
    }
    Material: 3, "Material::Canvas", "" {
        ShadingModel: "phong"
        Properties70:  {
            P: "Maya|base_color", "Vector3D", "Vector", "",0.5,0.5,0.5
            P: "Maya|metallic", "Float", "", "",0.75
            P: "Maya|roughness", "Float", "", "",0.25
        }
    }
    Texture: 4, "Texture::", "" {
        RelativeFilename: "cloth.ppm"
    }
    Video: 5, "Video::", "Clip" {
        RelativeFilename: "cloth.ppm"
        Content: , ")" +
           std::string(image) + R"("
    }
}
Connections:  {
    C: "OO",2,0
    C: "OO",1,2
    C: "OO",3,2
    C: "OP",4,3, "DiffuseColor"
    C: "OO",5,4
}
)";
}

inline std::string threeDsChunk(std::uint16_t kind, const std::string& body) {
    return packedBytes(kind, std::uint32_t(body.size() + 6)) + body;
}

inline std::string threeDsObject(const std::string& name, std::uint16_t kind, const std::string& body) {
    return threeDsChunk(0x4000, name + '\0' + threeDsChunk(kind, body));
}

inline std::string threeDsFile(const std::string& moreObjects = "") {
    using Short = std::uint16_t;
    const std::string mesh = threeDsChunk(0x4110, packedBytes(Short(3), 0.f, 0.f, 0.f, 1.f, 0.f, 0.f, 0.f, 0.f, 2.f)) +
                             threeDsChunk(0x4120, packedBytes(Short(1), Short(0), Short(1), Short(2), Short(0)));
    return threeDsChunk(0x4d4d, threeDsChunk(0x3d3d, threeDsObject("Sail", 0x4100, mesh) + moreObjects));
}

// A zip archive whose members are stored as they are.
inline std::string zipOf(const std::vector<std::pair<std::string, std::string>>& members) {
    using Short = std::uint16_t;
    using Word = std::uint32_t;
    std::string body, directory;
    for (const auto& [name, content] : members) {
        Word crc = ~0u;
        for (const char byte : content) {
            crc ^= std::uint8_t(byte);
            for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        }
        const std::string facts = packedBytes(Short(10), Word(0), Word(0), ~crc, Word(content.size()),
                                              Word(content.size()), Short(name.size()), Short(0));
        directory.append("PK\1\2").append(packedBytes(Short(10))).append(facts);
        directory.append(packedBytes(Short(0), Word(0), Word(0), Word(body.size()))).append(name);
        body.append("PK\3\4").append(facts).append(name).append(content);
    }
    return body + directory + "PK\5\6" +
           packedBytes(Word(0), Short(members.size()), Short(members.size()), Word(directory.size()), Word(body.size()),
                       Short(0));
}

inline std::string threeMfFile() {
    return zipOf({{"_rels/.rels", R"(<?xml version="1.0"?><Relationships><Relationship Target="/3D/3dmodel.model" Id="r"
        Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
                  {"3D/3dmodel.model", R"(<?xml version="1.0"?><model><resources>
        <basematerials id="1"><base name="Canvas" displaycolor="#FF8000"/></basematerials>
        <object id="2" type="model" pid="1" pindex="0"><mesh><vertices><vertex x="0" y="0" z="0"/>
        <vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="2"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>
        <build><item objectid="2"/></build></model>)"}});
}

// Twice: at the site's place, and 0.3 further east.
inline std::string ifcFile(std::string_view site = "0.,0.,0.") {
    return fmt::format(R"(ISO-10303-21;
HEADER;
FILE_SCHEMA(('IFC2X3'));
ENDSEC;
DATA;
#1=IFCPROJECT('a',#90,'Boat',$,$,$,$,(#2),#3);
#2=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,#6,$);
#3=IFCUNITASSIGNMENT((#4));
#4=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);
#5=IFCCARTESIANPOINT((0.,0.,0.));
#6=IFCAXIS2PLACEMENT3D(#5,$,$);
#7=IFCCARTESIANPOINT(({}));
#8=IFCAXIS2PLACEMENT3D(#7,$,$);
#9=IFCLOCALPLACEMENT($,#8);
#10=IFCSITE('b',#90,'Quay',$,$,#9,$,$,.ELEMENT.,$,$,$,$,$);
#11=IFCRELAGGREGATES('c',#90,$,$,#1,(#10));
#12=IFCCARTESIANPOINT((1.,0.,0.));
#13=IFCCARTESIANPOINT((0.,0.,2.));
#14=IFCPOLYLOOP((#5,#12,#13));
#15=IFCFACEOUTERBOUND(#14,.T.);
#16=IFCFACE((#15));
#17=IFCCLOSEDSHELL((#16));
#18=IFCFACETEDBREP(#17);
#19=IFCSHAPEREPRESENTATION(#2,'Body','Brep',(#18));
#20=IFCPRODUCTDEFINITIONSHAPE($,$,(#19));
#21=IFCLOCALPLACEMENT(#9,#6);
#22=IFCWALL('d',#90,'Sail',$,$,#21,#20,$);
#23=IFCCARTESIANPOINT((0.3,0.,0.));
#24=IFCAXIS2PLACEMENT3D(#23,$,$);
#25=IFCLOCALPLACEMENT(#9,#24);
#26=IFCWALL('e',#90,'Jib',$,$,#25,#20,$);
#27=IFCRELCONTAINEDINSPATIALSTRUCTURE('f',#90,$,$,(#22,#26),#10);
#90=IFCOWNERHISTORY($,$,$,.ADDED.,$,$,$,0);
ENDSEC;
END-ISO-10303-21;
)",
                       site);
}

}  // namespace raywalk::test
