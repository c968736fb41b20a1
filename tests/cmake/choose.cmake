# Makes the choice of CUDA as a first configure does, and prints what CMake's own detection would then see.
cmake_minimum_required(VERSION 3.22)
get_cmake_property(before VARIABLES)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/cuda_choice.cmake)
pidigits_choose_cuda()

get_cmake_property(leaked VARIABLES)
list(REMOVE_ITEM leaked before ${before})
list(FILTER leaked EXCLUDE REGEX "^(CMAKE|PIDIGITS)_")
if(leaked)
  message(FATAL_ERROR "These variables leak: ${leaked}")
endif()
list(JOIN CMAKE_CUDA_ARCHITECTURES " " cards)
message(STATUS "chose ${PIDIGITS_CUDA} [${CMAKE_CUDA_COMPILER}] [${cards}]")
