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

# add_reader(<format> COMPONENTS <LLVM component>... [ARCHIVES <library>...])
function(add_reader name)
    cmake_parse_arguments(PARSE_ARGV 1 reader "" "" "COMPONENTS;ARCHIVES")
    ask_llvm_config(components --link-static --libfiles ${reader_COMPONENTS})
    list(TRANSFORM reader_ARCHIVES REPLACE ".+" "${llvm_libraries}/lib\\0.a")
    add_library(${name}-parser INTERFACE)
    target_include_directories(${name}-parser INTERFACE ${PROJECT_SOURCE_DIR})
    target_include_directories(${name}-parser SYSTEM INTERFACE ${llvm_headers})
    target_link_libraries(${name}-parser INTERFACE ${reader_ARCHIVES} ${components})
    target_link_options(${name}-parser INTERFACE LINKER:--gc-sections,--exclude-libs,ALL,-z,defs)

    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/formats/${name}/plugin/*.cpp)
    set(target fixscope-${name})
    add_library(${target} MODULE ${sources})
    set_target_properties(${target} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    target_link_libraries(${target} PRIVATE ${name}-parser)
    add_dependencies(programs ${target})
endfunction()

find_library(ZSTD_LIBRARY zstd)
if(ZSTD_LIBRARY)
    # Its Program answers from LLVM's own objects, so that class lives in the plugin.
    add_reader(llvm COMPONENTS asmparser bitreader transformutils)
    foreach(layer IN ITEMS fixscope_support fixscope_cfg fixscope_ir)
        set_target_properties(${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        target_compile_options(${layer} PRIVATE -fno-semantic-interposition)
    endforeach()
    target_link_libraries(fixscope-llvm PRIVATE fixscope_ir ZLIB::ZLIB ${ZSTD_LIBRARY})
else()
    message(STATUS "zstd, which LLVM needs, was not found, so LLVM IR will not be read")
endif()

if(EXISTS ${llvm_libraries}/libMLIRAsmParser.a)
    # Debian's MLIR packages replace each other, and the choice must then be made again.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
                 ${llvm_libraries}/libMLIRAsmParser.a)
    add_reader(mlir COMPONENTS support
               ARCHIVES MLIRBytecodeReader MLIRBytecodeOpInterface MLIRAsmParser MLIRFuncDialect
                        MLIRFunctionInterfaces MLIRCallInterfaces MLIRControlFlowInterfaces
                        MLIRInferTypeOpInterface MLIRSideEffectInterfaces MLIRIR MLIRSupport)
    add_executable(fixscope-parse-mlir EXCLUDE_FROM_ALL tests/bench/parse_mlir.cpp
                   core/formats/mlir/plugin/syntax.cpp)
    target_link_libraries(fixscope-parse-mlir PRIVATE mlir-parser)
    add_dependencies(benchmark fixscope-parse-mlir)
else()
    message(STATUS "MLIR was not found, so MLIR will not be read")
endif()
