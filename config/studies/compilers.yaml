# What the vectoriser gains and what is left to hand-written AVX2, by release of GCC and Clang.
# Each compiler's image is built when it is first needed. The first is the baseline.
name: compilers
title: ML-KEM under ten compilers
schemes: [ML-KEM-768]
variants: [refnv, ref, avx2]
operations: [ntt, invntt, basemul, gen_a, encaps, decaps]
compilers: [gcc-13, gcc-11, gcc-12, gcc-14, gcc-16, clang-14, clang-15, clang-16, clang-17, clang-23]
# Each process times 31 builds.
budget: 90s
claims:
  - {variant: ref, baseline: refnv, operations: [ntt, invntt, basemul], within: 10%,
     compilers: gcc-13, published: "Neuwirth, on a Xeon Platinum 8268"}
