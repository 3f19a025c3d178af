#pragma once

// GCC on Windows spills AVX registers with aligned moves to a stack that it has not aligned (GCC
// bug 54412). These macros make the assembler emit the unaligned moves, which are as fast. Unlike
// its option -muse-unaligned-vector-move, they work with every Rtools and need no compiler flag.
#if defined(__x86_64__) && !defined(__clang__) && \
    (defined(_WIN32) || defined(LOADSTONE_UNALIGNED_MOVES))
#define LOADSTONE_REPLACE(aligned, unaligned) \
  ".macro " #aligned " operands:vararg\n" #unaligned " \\operands\n.endm\n"
__asm__(LOADSTONE_REPLACE(vmovapd, vmovupd));
__asm__(LOADSTONE_REPLACE(vmovaps, vmovups));
__asm__(LOADSTONE_REPLACE(vmovdqa, vmovdqu));
__asm__(LOADSTONE_REPLACE(vmovdqa32, vmovdqu32));
__asm__(LOADSTONE_REPLACE(vmovdqa64, vmovdqu64));
#endif
