// Marks a loop over pixels that is compiled twice on x86: for AVX2, and for any processor.
#pragma once

#include <cstdint>  // defines __GLIBC__, whose loader makes the choice

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define EDGECOUNT_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define EDGECOUNT_VECTORISED
#endif
