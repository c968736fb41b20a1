// Each kernel is written once, in what CUDA and OpenCL C 1.2 have in common: plain functions on small
// structs, and the few macros of this folder. A *.cl file holds kernels. A *.h file holds what they share,
// and the CPU compiles those too, unless they speak of threads.
//
// A function that takes a size, such as the stages of a transform, is always inlined and given a constant.
// Its loops then unroll and its arrays lie in registers, as those of a template would.
#pragma once

#ifdef __OPENCL_C_VERSION__
#include "kernels/runtime/opencl.h"
#else
#include "kernels/runtime/cpp.hpp"
#endif

#ifdef __CUDACC__
#include "kernels/runtime/cuda.cuh"
#endif
