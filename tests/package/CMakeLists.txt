# A project that takes pidigits from a git URL. scripts/test-packages builds it.
cmake_minimum_required(VERSION 3.22)
project(fetching LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(pidigits GIT_REPOSITORY ${URL} GIT_TAG ${TAG})
FetchContent_MakeAvailable(pidigits)
if(TARGET pidigits-tests AND NOT TESTS_WANTED)
  message(FATAL_ERROR "FetchContent must not build pidigits' tests unasked")
endif()

add_executable(lucas_lehmer ${pidigits_SOURCE_DIR}/examples/lucas_lehmer/lucas_lehmer.cpp)
target_link_libraries(lucas_lehmer PRIVATE pidigits::pidigits)

# The build with tests is sanitized, which is slow to compile. It is made with -Og but for the hot loops.
if(TESTS_WANTED)
  foreach(layer kernels bigint checkpoint digits)
    target_compile_options(pidigits_${layer} PRIVATE -O1)
  endforeach()
  # The tests' own code does without the checks at every use of an object.
  target_compile_options(pidigits-tests PRIVATE -fno-sanitize=alignment,vptr)
  # These two repeat the source of avx2.cpp, and would take ten times as long to compile.
  set_property(SOURCE ${pidigits_SOURCE_DIR}/kernels/ntt/cpu/avx512.cpp
                      ${pidigits_SOURCE_DIR}/kernels/ntt/cpu/two_lanes.cpp
               TARGET_DIRECTORY pidigits_kernels APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
  # fmt comes from its shared library, instead of being compiled into every layer.
  find_package(fmt REQUIRED)
  target_link_libraries(pidigits_platform PUBLIC fmt::fmt)
  target_compile_options(pidigits_platform PUBLIC -UFMT_HEADER_ONLY)
endif()
