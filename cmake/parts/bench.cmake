# Only `./dev bench` and `./dev lint` build these.
foreach(driver frames geometry)
    add_executable(fixscope-${driver} EXCLUDE_FROM_ALL tests/bench/${driver}.cpp)
    target_link_libraries(fixscope-${driver} PRIVATE fixscope_window)
    add_dependencies(benchmark fixscope-${driver})
endforeach()
add_executable(fixscope-edit EXCLUDE_FROM_ALL tests/bench/edit.cpp)
target_link_libraries(fixscope-edit PRIVATE fixscope_open)
add_dependencies(benchmark fixscope-edit)
