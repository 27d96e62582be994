# The readers built on LLVM and MLIR. Each is a plugin, so that only a file of its format pays for
# loading it, and each links the few archives that it needs, which load faster than libLLVM.
#
# The newest LLVM is used that has MLIR beside it, or else the newest. FIXSCOPE_LLVM chooses another.
set(FIXSCOPE_LLVM "" CACHE STRING "The major version of LLVM and MLIR to build with, from 19 on")
set(versions ${FIXSCOPE_LLVM})
if(NOT versions)
    set(versions 24 23 22 21 20 19)
endif()
set(llvm_config "")
foreach(version IN LISTS versions)
    find_program(config_${version} llvm-config-${version} NO_CACHE)
    if(config_${version})
        file(REAL_PATH ${config_${version}} config)
        cmake_path(GET config PARENT_PATH programs_folder)
        if(EXISTS ${programs_folder}/../lib/libMLIRAsmParser.a)
            set(llvm_config ${config})
            break()
        elseif(NOT llvm_config AND EXISTS ${programs_folder}/../lib/libLLVMCore.a)
            set(llvm_config ${config})
        endif()
    endif()
endforeach()
if(NOT llvm_config)
    message(STATUS "LLVM 19 or later was not found, so MLIR and LLVM IR will not be read")
    return()
endif()

function(ask_llvm_config answer)
    execute_process(COMMAND ${llvm_config} ${ARGN} OUTPUT_VARIABLE words
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(words UNIX_COMMAND "${words}")
    set(${answer} ${words} PARENT_SCOPE)
endfunction()
ask_llvm_config(llvm_tools --bindir)
ask_llvm_config(llvm_headers --includedir)
ask_llvm_config(llvm_libraries --libdir)

# Program's own code is in each plugin too.
foreach(layer IN ITEMS fixscope_support fixscope_cfg fixscope_ir)
    set_target_properties(${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${layer} PRIVATE -fno-semantic-interposition)
endforeach()

add_library(llvm-headers INTERFACE)
target_include_directories(llvm-headers INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(llvm-headers SYSTEM INTERFACE ${llvm_headers})
target_link_options(llvm-headers INTERFACE LINKER:--gc-sections,--exclude-libs,ALL,-z,defs)

# find_archives(<answer> COMPONENTS <LLVM component>... [OTHERS <library>...])
function(find_archives answer)
    cmake_parse_arguments(PARSE_ARGV 1 wanted "" "" "COMPONENTS;OTHERS")
    ask_llvm_config(components --link-static --libfiles ${wanted_COMPONENTS})
    list(TRANSFORM wanted_OTHERS REPLACE ".+" "${llvm_libraries}/lib\\0.a")
    set(${answer} ${wanted_OTHERS} ${components} PARENT_SCOPE)
endfunction()

# add_plugin_part(<target> MODULE|OBJECT <pattern>... [EXCEPT <regex>] LINKS <library>...)
#
# Its sources are one translation unit, since LLVM's headers are most of the work.
function(add_plugin_part target kind)
    cmake_parse_arguments(PARSE_ARGV 2 part "" "" "LINKS;EXCEPT")
    list(TRANSFORM part_UNPARSED_ARGUMENTS PREPEND ${PROJECT_SOURCE_DIR}/core/formats/)
    file(GLOB sources CONFIGURE_DEPENDS ${part_UNPARSED_ARGUMENTS})
    if(part_EXCEPT)
        list(FILTER sources EXCLUDE REGEX ${part_EXCEPT})
    endif()
    add_library(${target} ${kind} ${sources})
    set_target_properties(${target} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                          POSITION_INDEPENDENT_CODE ON UNITY_BUILD_BATCH_SIZE 0
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    target_link_libraries(${target} PRIVATE llvm-headers ${part_LINKS})
    if(kind STREQUAL MODULE)
        add_dependencies(programs ${target})
    endif()
endfunction()

find_library(ZSTD_LIBRARY zstd)
if(ZSTD_LIBRARY)
    find_archives(archives COMPONENTS asmparser bitreader transformutils)
    add_plugin_part(fixscope-llvm MODULE llvm/plugin/*.cpp
                    LINKS ${archives} fixscope_ir ZLIB::ZLIB ${ZSTD_LIBRARY})
else()
    message(STATUS "zstd, which LLVM needs, was not found, so LLVM IR will not be read")
endif()

if(NOT EXISTS ${llvm_libraries}/libMLIRAsmParser.a)
    message(STATUS "MLIR was not found, so MLIR will not be read")
    return()
endif()
# Debian's MLIR packages replace each other, and the choice must then be made again.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${llvm_libraries}/libMLIRAsmParser.a)

add_plugin_part(mlir-parser OBJECT mlir/plugin/*.cpp EXCEPT func_dialect)
find_archives(archives COMPONENTS support
              OTHERS MLIRBytecodeReader MLIRBytecodeOpInterface MLIRAsmParser MLIRFuncDialect
                     MLIRFunctionInterfaces MLIRCallInterfaces MLIRControlFlowInterfaces
                     MLIRInferTypeOpInterface MLIRSideEffectInterfaces MLIRIR MLIRSupport)
add_plugin_part(fixscope-mlir MODULE mlir/plugin/func_dialect.cpp LINKS mlir-parser ${archives})

# All of the dialects are a hundred megabytes, so this plugin shares the system's copy.
ask_llvm_config(shared_llvm --link-shared --libfiles)
add_plugin_part(fixscope-mlir-dialects MODULE mlir/blocks/plugin/*.cpp
                LINKS mlir-parser fixscope_ir ${llvm_libraries}/libMLIR.so ${shared_llvm})

add_executable(fixscope-parse-mlir EXCLUDE_FROM_ALL tests/bench/parse_mlir.cpp
               core/formats/mlir/plugin/syntax.cpp)
target_link_libraries(fixscope-parse-mlir PRIVATE llvm-headers ${archives})
add_dependencies(benchmark fixscope-parse-mlir)
