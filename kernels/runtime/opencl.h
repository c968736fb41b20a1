// The dialect as OpenCL C 1.2. cpp.hpp, cuda.cuh and platform/portable.hpp explain the names. The host
// defines NVIDIA_CAPABILITY, which is 0 on any other vendor's card, and IS_PROCESSOR.
#pragma once

typedef uchar u8;
typedef uint u32;
typedef ulong u64;
typedef long i64;

#define HAS_WARPS (NVIDIA_CAPABILITY != 0)

#define NAMESPACE(name)
#define END_NAMESPACE
#define CONSTANT(Type, name, value) enum { name = value }
#define constexpr
#define GLOBAL global
#define LOCAL local
#define SHARED local
#define SHARED_ADDRESS(pointer) ((u32)(size_t)(pointer))
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define DEVICE static inline __attribute__((always_inline))
#define HOST_DEVICE DEVICE
#define ASSUME(condition)

// A processor keeps its arrays in memory either way, and would take minutes to compile the unrolled code.
// With a plain "unroll", clang may half unroll a function's loop before it has inlined the function and knows
// the size.
#if IS_PROCESSOR
#define UNROLL
#elif HAS_WARPS
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("clang loop unroll(full)")
#endif
#define UNROLL_TWICE _Pragma("unroll 2")
#define NO_UNROLL _Pragma("unroll 1")

// The host passes the limit of registers, and a template's values, as options of the compiler.
#define KERNEL(threads) kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void
#define KERNEL_OF_ANY_BLOCK kernel void
#if HAS_WARPS  // NVIDIA's compiler ignores that limit where it knows the block's size
#define KERNEL_WITHIN(threads, registers) KERNEL_OF_ANY_BLOCK
#else
#define KERNEL_WITHIN(threads, registers) KERNEL(threads)
#endif
#define TEMPLATE(parameters)

// A pointer arrives as a buffer and an offset in bytes, and cannot be part of a struct until it has arrived.
#define POINTER(Type, name) global Type *name, const u64 name##_offset
#define LOCATED(name) ((global void*)((global char*)name + name##_offset))
#define LOCATE(name) name = LOCATED(name)

#define FOUR_POINTERS(name) \
  POINTER(void, name##0), POINTER(void, name##1), POINTER(void, name##2), POINTER(void, name##3)
#define STORE_FOUR_POINTERS(list, name)                                                     \
  (list)[0] = LOCATED(name##0), (list)[1] = LOCATED(name##1), (list)[2] = LOCATED(name##2), \
  (list)[3] = LOCATED(name##3)
#define POINTER_LIST(name) FOUR_POINTERS(name##_a), FOUR_POINTERS(name##_b), FOUR_POINTERS(name##_c)
#define LOCATE_LIST(name)                    \
  global const void* local name[12];         \
  if (thread_in_block() == 0) {              \
    STORE_FOUR_POINTERS(name, name##_a);     \
    STORE_FOUR_POINTERS(name + 4, name##_b); \
    STORE_FOUR_POINTERS(name + 8, name##_c); \
  }                                          \
  block_barrier()

#define TABLE(Type, name) global const Type* restrict name
#define LOCATE_TABLE(Type, name)
#define SHARED_ARRAY(Type, name) local Type* name
#define LOCATE_SHARED_ARRAY(name)

// Some compilers would give every thread a copy of the array, in the card's memory.
#define INDEXED(Type, name) const Type name
#define LOCATE_INDEXED(Type, name, array, count)               \
  local Type name[count];                                      \
  if (thread_in_block() == 0) {                                \
    UNROLL for (int i = 0; i < count; ++i) name[i] = array[i]; \
  }                                                            \
  block_barrier()

#define thread_in_block() ((u32)get_local_id(0))
#define block_size() ((u32)get_local_size(0))
#define block_index(first_block) ((first_block) + (u32)get_group_id(0))
#define thread_index(first_block) ((u64)block_index(first_block) * block_size() + thread_in_block())
#define block_barrier() barrier(CLK_LOCAL_MEM_FENCE)

#define multiply_high mul_hi
#define top_bit(x) ((int)(8 * sizeof(x) - 1 - clz(x)))

DEVICE u64 ceil_div(u64 x, u64 y) { return (x + y - 1) / y; }
DEVICE u64 round_up(u64 x, u64 unit) { return ceil_div(x, unit) * unit; }

typedef struct ALIGNED(16) {
  u64 low, high;
} u128;

DEVICE u128 from_halves(u64 high, u64 low) { return (u128){low, high}; }
DEVICE u64 low_half(u128 x) { return x.low; }
DEVICE u64 high_half(u128 x) { return x.high; }
DEVICE bool is_below(u128 x, u128 y) { return x.high == y.high ? x.low < y.low : x.high < y.high; }
DEVICE u128 wide_sum(u128 x, u128 y) {
  return from_halves(x.high + y.high + (x.low + y.low < y.low), x.low + y.low);
}
DEVICE u128 wide_product(u64 x, u64 y) { return from_halves(mul_hi(x, y), x * y); }
DEVICE u128 plus_limb(u128 x, u64 y) { return wide_sum(x, from_halves(0, y)); }
