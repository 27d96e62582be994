# Fails if a file under FOLDER includes one of our headers from outside the ALLOWED folders.
file(GLOB_RECURSE sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include \"")
    list(FILTER includes EXCLUDE REGEX "\"(${ALLOWED}|resources)/")
    if(includes)
        message(SEND_ERROR "${source} may use only ${ALLOWED}, but has ${includes}")
    endif()
endforeach()
