add_layer(cli USES lint LINKS CLI11::CLI11)
target_compile_definitions(fixscope_cli PUBLIC FIXSCOPE_VERSION="${PROJECT_VERSION}")

add_layer(commands USES cli graph lint LINKS nlohmann_json::nlohmann_json)
add_executable(fixscope main.cpp)
target_link_libraries(fixscope PRIVATE fixscope_commands)

add_executable(fixscope-spirv helpers/spirv/main.cpp)
target_link_libraries(fixscope-spirv PRIVATE fixscope_cli PkgConfig::SpirvTools)

add_executable(fixscope-layout helpers/layout/main.cpp)
target_link_libraries(fixscope-layout PRIVATE fixscope_support PkgConfig::Graphviz
                                              ${GRAPHVIZ_DOT_PLUGIN})

add_layer(window USES commands views)
file(GLOB built_in CONFIGURE_DEPENDS ../resources/examples/* ../resources/icons/*
     ../resources/lessons/* ../resources/scripts/*)
qt_add_resources(fixscope_window resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${built_in})
add_executable(fixscope-window helpers/window/main.cpp)
target_link_libraries(fixscope-window PRIVATE fixscope_window)

add_custom_target(programs ALL)
add_dependencies(programs fixscope fixscope-spirv fixscope-layout fixscope-window)
