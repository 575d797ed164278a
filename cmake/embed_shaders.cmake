# Run as a script: writes OUTPUT, a C++ source that holds every file under FOLDER.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
set(code "#include \"gpu/vulkan/shader_compiler.h\"\n\nraywalk::ShaderSources raywalk::embeddedShaders() {\n    return {\n")
foreach(name ${names})
    file(READ ${FOLDER}/${name} text)
    string(APPEND code "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}    };\n}\n")
