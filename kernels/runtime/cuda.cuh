// The dialect's threads and kernels, as CUDA. opencl.h has the same names.
#pragma once

#include "kernels/runtime/cpp.hpp"
#include "platform/gpu_queue.hpp"

// 90 for sm_90. The host's pass of nvcc only needs the code to parse.
#ifdef __CUDA_ARCH__
#define NVIDIA_CAPABILITY (__CUDA_ARCH__ / 10)
#else
#define NVIDIA_CAPABILITY 90
#endif
#define HAS_WARPS 1  // see gpu::Queue::has_warps

#define DEVICE __device__ __forceinline__
#define SHARED __shared__
#define SHARED_ADDRESS(pointer) static_cast<u32>(__cvta_generic_to_shared(pointer))  // for PTX
#define ASSUME(condition) __builtin_assume(condition)

// A kernel for blocks of so many threads, each with at most so many registers; or for any block.
#define KERNEL_WITHIN(threads, registers) \
  __global__ void __launch_bounds__(threads, pidigits::resident_blocks(threads, registers))
#define KERNEL(threads) __global__ void __launch_bounds__(threads)
#define KERNEL_OF_ANY_BLOCK __global__ void

// TEMPLATE((int kSize)) before a kernel names the gpu::Kernel::definitions that it takes.
#define WITHOUT_BRACKETS(...) __VA_ARGS__
#define TEMPLATE(parameters) template <WITHOUT_BRACKETS parameters>

// A parameter of each gpu::Argument::Kind, and the line with which the kernel's body takes it up.
#define POINTER(Type, name) Type* name
#define LOCATE(name)
#define POINTER_LIST(name) const __grid_constant__ pidigits::PointerList name##_list
#define LOCATE_LIST(name) const void* const* name = name##_list.pointers
#define TABLE(Type, name) const __grid_constant__ Type name##_table
#define LOCATE_TABLE(Type, name) const Type* name = &name##_table
#define SHARED_ARRAY(Type, name) Type* name
#define LOCATE_SHARED_ARRAY(name) name = reinterpret_cast<decltype(name)>(pidigits::dynamic_shared_memory)
// A struct with an array that the kernel indexes at run time, and so cannot keep in its registers.
#define INDEXED(Type, name) const __grid_constant__ Type name
#define LOCATE_INDEXED(Type, name, array, count) const Type* name = array

namespace pidigits {

struct PointerList {
  const void* pointers[gpu::kListedAddresses];
};

extern __shared__ u128 dynamic_shared_memory[];

// The blocks that fit a multiprocessor if each thread takes so many registers.
constexpr int resident_blocks(int threads, int registers) {
  return max(min(65536 / registers, NVIDIA_CAPABILITY == 75 ? 1024 : 1536) / threads, 1);
}

DEVICE u32 thread_in_block() { return threadIdx.x; }
DEVICE u32 block_size() { return blockDim.x; }

// A kernel asks for this before it touches the card's memory. From Hopper on it is launched while the one
// before still runs, which saves some microseconds each time, and here waits for that one's results. Where it
// needs none, its last block waits all the same, so that kernels still end in order.
DEVICE u32 block_index(u32 first_block) {
#if __CUDA_ARCH__ >= 900
  if (first_block < gpu::kNeedNotWait || blockIdx.x + 1 == gridDim.x)
    asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
  return first_block % gpu::kNeedNotWait + blockIdx.x;
}
DEVICE u64 thread_index(u32 first_block) { return u64{block_index(first_block)} * blockDim.x + threadIdx.x; }

// Waits for all threads of the block, each of which must get here.
DEVICE void block_barrier() { __syncthreads(); }

}  // namespace pidigits
