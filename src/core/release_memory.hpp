#pragma once

#include <cstddef>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace trundle {

/// Gives the holes in the heap back to the system, in a run of so many particles that it matters.
inline void release_memory([[maybe_unused]] std::size_t particles) {
#ifdef __GLIBC__
  if (particles > 50'000) malloc_trim(0);
#endif
}

}  // namespace trundle
