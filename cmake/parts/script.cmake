# Users' analyses run in a program of their own, so that `fixscope` links no Qt and a script that
# hangs or eats memory takes nothing else with it.
target_link_libraries(fixscope_analyses PRIVATE nlohmann_json::nlohmann_json)

find_package(Qt6 6.4 QUIET COMPONENTS Qml)
if(NOT TARGET Qt6::Qml)
    message(STATUS "Qt Qml was not found, so script analyses will not run")
    return()
endif()

add_executable(fixscope-script app/helpers/script/main.cpp)
target_link_libraries(fixscope-script PRIVATE fixscope_support Qt6::Qml)
qt_add_resources(fixscope-script script PREFIX / BASE app/helpers/script
                 FILES app/helpers/script/library.js app/helpers/script/values.js app/helpers/script/laws.js
                       app/helpers/script/server.js)
add_dependencies(programs fixscope-script)
