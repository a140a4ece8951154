# Instructions that ML-KEM executes on x86-64, NEON, SVE and RVV, all from one compiler.
# Code for another architecture is checked and counted under emulation, and never timed.
name: isa
title: ML-KEM on four instruction sets
focus: architectures
schemes: [ML-KEM-768]
variants: [ref, refavx2, avx2, refneon, refsve, neon, refrvv]
compilers: [clang-17]
instructions: true
