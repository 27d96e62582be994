# Only `./dev bench` needs it.
add_executable(fixscope-frames EXCLUDE_FROM_ALL tests/bench/frames.cpp)
target_link_libraries(fixscope-frames PRIVATE fixscope_window)
