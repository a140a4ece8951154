/* kernel() executes 505 instructions on every architecture: four, a loop of five that turns 100
 * times, and a return. One of the five is a vector instruction, and one scalar floating point. */
    .text
    .globl kernel
    .hidden kernel
kernel:
#if defined(__x86_64__)
    lea -64(%rsp), %rdi
    mov $64, %ecx
    rep stosb
    jmp turns
    .balign 4096
    .skip 4094 /* so that the next instruction lies across two pages */
turns:
    paddw %xmm0, %xmm0
    addsd %xmm1, %xmm1
    inc %ecx
    cmp $100, %ecx
    jne turns
#elif defined(__aarch64__)
    .arch armv8.2-a+sve
    mov x0, 0
    cntw x1
    nop
    b turns
    nop
turns:
    add z0.h, z0.h, z0.h
    fadd d1, d1, d1
    add x0, x0, 1
    cmp x0, 100
    b.ne turns
#else
    li a0, 0
    li a1, 100
    vsetvli t0, zero, e16, m1, ta, ma
    j turns
    nop
turns:
    vadd.vv v1, v1, v1
    fadd.d ft0, ft0, ft0
    addi a0, a0, 1
    nop
    bne a0, a1, turns
#endif
    ret
    .section .note.GNU-stack, "", %progbits
