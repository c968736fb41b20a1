cmake_minimum_required(VERSION 3.22)
project(pidigits VERSION 0.2.0 DESCRIPTION "Checked digits of pi on a GPU or a CPU" LANGUAGES CXX)

option(PIDIGITS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PIDIGITS_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# A target's C++ is compiled as one unit: the headers take far longer than the code.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # so that the layers compile side by side
# The same objects go into the program and into the shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(cmake/cuda.cmake)
include(cmake/opencl.cmake)
include(cmake/layers.cmake)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(GMP_INCLUDE_DIR gmp.h REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(NETTLE_INCLUDE_DIR nettle/sha2.h REQUIRED)
find_library(NETTLE_LIBRARY nettle REQUIRED)

# Each layer uses only those above it in this list. scripts/check-includes holds the sources to that.
pidigits_layer(platform platform fmt::fmt-header-only Threads::Threads)
pidigits_layer(kernels kernels pidigits_platform ${GMP_LIBRARY})
pidigits_layer(bigint bigint pidigits_kernels)
pidigits_layer(checkpoint src/checkpoint pidigits_bigint)
pidigits_layer(series src/series pidigits_checkpoint)
pidigits_layer(bbp src/bbp pidigits_kernels)
pidigits_layer(checks src/checks pidigits_bigint)
pidigits_layer(digits src/digits pidigits_kernels)
pidigits_layer(formula src/formula pidigits_series pidigits_digits)
pidigits_layer(engine src/engine pidigits_formula pidigits_checks pidigits_bbp)
pidigits_layer(commands src/commands pidigits_engine ${NETTLE_LIBRARY})
pidigits_layer(report src/report pidigits_commands nlohmann_json::nlohmann_json)
pidigits_layer(output src/output pidigits_report)
pidigits_layer(cli src/cli pidigits_output CLI11::CLI11)

target_include_directories(pidigits_platform PUBLIC . src include)
target_include_directories(pidigits_kernels SYSTEM PUBLIC ${GMP_INCLUDE_DIR})
target_include_directories(pidigits_kernels SYSTEM PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${PROJECT_BINARY_DIR}/embedded>)
target_include_directories(pidigits_platform SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_include_directories(pidigits_commands SYSTEM PRIVATE ${NETTLE_INCLUDE_DIR})
target_compile_definitions(pidigits_platform PUBLIC
  PIDIGITS_HAS_CUDA=$<BOOL:${PIDIGITS_CUDA}> PIDIGITS_HAS_OPENCL=$<BOOL:${PIDIGITS_OPENCL}>)
target_compile_definitions(pidigits_report PUBLIC PIDIGITS_VERSION="${PROJECT_VERSION}")
foreach(layer cli output report formula)  # no hot loop, and half the build time
  target_compile_options(pidigits_${layer} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
endforeach()
# The transform's kernels are compiled once for each vector unit. Unoptimised, they would take minutes to test.
set_source_files_properties(kernels/ntt/cpu/avx512.cpp kernels/ntt/cpu/avx2.cpp kernels/ntt/cpu/two_lanes.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
target_link_libraries(pidigits_platform PUBLIC ${CMAKE_DL_LIBS})
if(PIDIGITS_CUDA)
  # The static runtime, and no link to cuFFT: the program must start on a machine without CUDA.
  target_link_libraries(pidigits_platform PUBLIC CUDA::cudart_static)
endif()
if(PIDIGITS_OPENCL)
  target_include_directories(pidigits_platform SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
endif()

add_executable(pidigits src/cli/main.cpp)
target_link_libraries(pidigits PRIVATE pidigits_cli pidigits_warnings)

include(cmake/mpi.cmake)
include(cmake/library.cmake)
include(cmake/python.cmake)
include(cmake/install.cmake)

if(PIDIGITS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
