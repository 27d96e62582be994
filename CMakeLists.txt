cmake_minimum_required(VERSION 3.25)
project(Fixscope VERSION 0.3.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# With the compiler's macros, Qt 6.4's moc reads on into <concepts>, which it cannot parse.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each folder as one translation unit")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Folded floats must be rounded after each operation, so no multiply may be fused with an add.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wno-missing-field-initializers
                    -ffp-contract=off)
# In a unity build GCC takes each source file for a header, and warns of its private types.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# GCC 13 and later suspect any function that takes a temporary and returns a reference.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-reference>)

include(cmake/Layers.cmake)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Test)
find_package(SPIRV-Headers REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc)
find_library(GRAPHVIZ_DOT_PLUGIN gvplugin_dot_layout HINTS ${Graphviz_LIBDIR}/graphviz REQUIRED)
pkg_check_modules(SpirvTools REQUIRED IMPORTED_TARGET SPIRV-Tools)
pkg_check_modules(Sqlite REQUIRED IMPORTED_TARGET sqlite3)

add_subdirectory(core)
add_layer(views USES graph lint teaching LINKS Qt6::Widgets Qt6::Svg)
set_target_properties(fixscope_views PROPERTIES AUTOMOC ON)
add_subdirectory(app)

add_custom_target(benchmark)
add_dependencies(benchmark programs)

# Each part that needs a library of its own, which may be missing, has a file here.
file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part IN LISTS parts)
    include(${part})
endforeach()

include(cmake/Install.cmake)

enable_testing()
add_subdirectory(tests)
