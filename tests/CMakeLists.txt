# add_suite(<program> <folder>... LINKS <library>...)
#
# Builds the tests under the folders into one program. Each <name>_test.cpp is a CTest test.
function(add_suite program)
    cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "LINKS")
    list(TRANSFORM suite_UNPARSED_ARGUMENTS APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    group_by_folder(${sources})
    add_executable(${program} ${sources})
    set_target_properties(${program} PROPERTIES AUTOMOC ON UNITY_BUILD_MODE GROUP)
    target_link_libraries(${program} PRIVATE test_support ${suite_LINKS})
    # Optimising the tests would take longer than running them.
    target_compile_options(${program} PRIVATE -O0)
    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
        string(REGEX REPLACE "_test\\.cpp$" "" name ${path})
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 600)
    endforeach()
endfunction()

find_package(rapidcheck REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${support})
target_compile_options(test_support PRIVATE -O0)
target_compile_definitions(test_support PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_definitions(test_support PUBLIC FIXSCOPE_LLVM_TOOLS="${llvm_tools}")
target_link_libraries(test_support PUBLIC fixscope_commands fixscope_teaching Qt6::Test rapidcheck)

add_suite(core-tests core app)
add_suite(window-tests views LINKS fixscope_window)
add_test(NAME views/graph/dense-screen COMMAND window-tests views/graph)
set_tests_properties(views/graph/dense-screen PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=2)

# The corpus is not part of the project. Where it stands beside it, its answers are checked too.
set(conformance ${PROJECT_SOURCE_DIR}/../shared/conformance)
if(EXISTS ${conformance})
    file(GLOB selections CONFIGURE_DEPENDS conformance/*.args)
    foreach(selection IN LISTS selections)
        get_filename_component(name ${selection} NAME_WE)
        file(STRINGS ${selection} arguments REGEX "^[^#]")
        add_test(NAME conformance/${name}
                 COMMAND ${conformance}/check --program $<TARGET_FILE:fixscope> ${arguments})
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS conformance/topics.txt)
    file(STRINGS conformance/topics.txt topics)
    # One of these cases makes its input with this very compiler.
    find_program(CLANG_FOR_CASES clang-22)
    if(NOT CLANG_FOR_CASES)
        list(REMOVE_ITEM topics formats)
    endif()
    foreach(topic IN LISTS topics)
        add_test(NAME cases/${topic}
                 COMMAND ${conformance}/cases --program $<TARGET_FILE:fixscope> ${topic})
    endforeach()
endif()
