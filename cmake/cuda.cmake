# Turns CUDA on where there is an nvcc that serves.
if(WIN32)  # where nvcc needs Microsoft's compiler
  set(PIDIGITS_CUDA OFF)
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/cuda_choice.cmake)
pidigits_choose_cuda()
if(NOT PIDIGITS_CUDA)
  return()
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
# CMake before 3.25.2 (Debian 12, Ubuntu 22.04) does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
find_package(CUDAToolkit 12 REQUIRED)
message(STATUS "pidigits: building for CUDA architectures ${CMAKE_CUDA_ARCHITECTURES}")
