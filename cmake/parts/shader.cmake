# The program that compiles GLSL and HLSL, and runs --prepare. Without glslang it only prepares.
find_package(SPIRV-Tools CONFIG QUIET)
find_package(SPIRV-Tools-opt CONFIG QUIET)
find_package(glslang CONFIG QUIET)
# Only its headers are used, so that `fixscope` has one library fewer to load.
find_path(TOML_HEADERS toml++/toml.h REQUIRED)
target_include_directories(fixscope_formats SYSTEM PRIVATE ${TOML_HEADERS})

add_executable(fixscope-shader app/helpers/shader/main.cpp app/helpers/shader/optimise.cpp)
if(glslang_FOUND)
    target_sources(fixscope-shader PRIVATE app/helpers/shader/compile.cpp app/helpers/shader/scaffolding.cpp)
    # Later versions neither need this nor publish the syntax tree.
    if(glslang_VERSION VERSION_LESS 14)
        target_sources(fixscope-shader PRIVATE app/helpers/shader/conditions.cpp)
        # glslang is built without type information, so what makes its nodes must be too.
        set_source_files_properties(app/helpers/shader/conditions.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
    endif()
    target_compile_options(fixscope-shader PRIVATE -fno-sanitize=vptr)
    target_link_libraries(fixscope-shader PRIVATE glslang::glslang glslang::SPIRV
                                                  glslang::glslang-default-resource-limits)
else()
    message(STATUS "glslang was not found, so GLSL and HLSL will not be read")
    target_sources(fixscope-shader PRIVATE app/helpers/shader/no_glslang.cpp)
endif()
target_link_libraries(fixscope-shader PRIVATE fixscope_formats PkgConfig::SpirvTools)
set_target_properties(fixscope-shader PROPERTIES UNITY_BUILD OFF)
add_dependencies(programs fixscope-shader)
