#pragma once

// Marks a function that a GPU may run too. It allocates nothing, throws nothing, and calls only its like.
#ifdef __CUDACC__
#define TRUNDLE_PORTABLE __host__ __device__
#else
#define TRUNDLE_PORTABLE
#endif

// Generic code must be inlined into its caller, which is what gives it the caller's instruction set.
#define TRUNDLE_INLINE TRUNDLE_PORTABLE __attribute__((always_inline)) inline
