# In a unity build each folder is one translation unit, since most of the time of a compiler or of
# clang-tidy goes on the headers that its files share. So even a private name is used once there.
function(group_by_folder)
    foreach(source IN LISTS ARGN)
        file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
        get_filename_component(folder ${path} DIRECTORY)
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# add_layer(<name> [USES <layer>...] [LINKS <library>...])
#
# Makes the folder <name> and those below it the static library fixscope_<name>. The build fails
# if a file in it includes a header of a layer that it does not use, directly or through another.
function(add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS")
    get_filename_component(folder ${name} ABSOLUTE)
    get_filename_component(target ${folder} NAME)
    string(PREPEND target fixscope_)
    list(TRANSFORM layer_USES PREPEND fixscope_)
    file(RELATIVE_PATH allowed ${PROJECT_SOURCE_DIR} ${folder})
    foreach(used IN LISTS layer_USES)
        get_target_property(inherited ${used} ALLOWED_FOLDERS)
        list(APPEND allowed ${inherited})
    endforeach()
    list(REMOVE_DUPLICATES allowed)
    list(JOIN allowed "|" pattern)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    # A format's plug-in is a library of its own.
    list(FILTER sources EXCLUDE REGEX /plugin/[^/]*$)
    group_by_folder(${sources})
    add_custom_command(
        OUTPUT ${target}.checked
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} "-DALLOWED=${pattern}"
                -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake
        COMMAND ${CMAKE_COMMAND} -E touch ${target}.checked
        DEPENDS ${sources}
        COMMENT "Checking what ${target} includes"
        VERBATIM)
    add_library(${target} STATIC ${sources} ${target}.checked)
    set_target_properties(${target} PROPERTIES ALLOWED_FOLDERS "${allowed}" LINKER_LANGUAGE CXX
                                               UNITY_BUILD_MODE GROUP)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PUBLIC ${layer_USES} ${layer_LINKS})
endfunction()
