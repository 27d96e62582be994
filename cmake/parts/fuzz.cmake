# The fuzz preset instruments everything for libFuzzer. Other builds only compile the target, so
# that it is linted and stays in step.
if(FIXSCOPE_FUZZ)
    add_executable(fixscope-fuzz tests/fuzz/target.cpp tests/support/exercise.cpp)
    target_link_options(fixscope-fuzz PRIVATE -fsanitize=fuzzer)
else()
    add_library(fixscope-fuzz OBJECT tests/fuzz/target.cpp)
endif()
target_link_libraries(fixscope-fuzz PRIVATE fixscope_open)
