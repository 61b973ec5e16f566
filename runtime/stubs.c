#include "runtime/stubs.h"

#if defined __x86_64__

/* A probe stands where the compiler expects no call, so a stub keeps every register that the probe does not
 * name. What it calls uses no vector register (see module.mk), and so needs no aligned stack either. */
#define STUB(name, target)                                                                      \
    __attribute__((visibility("hidden"))) void name(void);                                      \
    __asm__(".pushsection .text\n.p2align 4\n.globl " #name "\n.hidden " #name "\n.type " #name \
            ", @function\n" #name ":\n"                                                         \
            "endbr64\n"                                                                         \
            "push %rdi; push %rsi; push %rdx; push %r8; push %r9\n"                             \
            "mov %r10, %rdi; mov %ecx, %esi; mov %r11, %rdx\n"                                  \
            "call " #target "\n"                                                                \
            "mov %rax, %rcx\n"                                                                  \
            "pop %r9; pop %r8; pop %rdx; pop %rsi; pop %rdi\n"                                  \
            "ret\n"                                                                             \
            ".size " #name ", . - " #name "\n.popsection")

STUB(enter_stub, context_enter);
STUB(access_stub, site_access);
STUB(trips_stub, loop_note_trips);
STUB(sample_stub, loop_sample);

void stubs_install(Hooks *hooks)
{
    hooks->enter_stub = enter_stub;
    hooks->access_stub = access_stub;
    hooks->trips_stub = trips_stub;
    hooks->sample_stub = sample_stub;
}

#else

void stubs_install(Hooks *hooks)
{
    (void)hooks;
}

#endif
