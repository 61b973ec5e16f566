/* CUTASK_ROUNDING=up or down makes the program's arithmetic round that way, which shows how far its results
 * move with rounding alone. The register is set directly, since fesetround would need libm. On x86-64 it
 * would also turn printf's rounding, and move every printed number. That is the rounding of `long double`,
 * which therefore loses its last bits instead. */
#include <stdlib.h>

enum { EARLIEST = 101, X87_EXTENDED = 0x100 };

__attribute__((constructor(EARLIEST))) void cutask_rounding_start(void)
{
    const char *mode = getenv("CUTASK_ROUNDING");
    if (!mode)
        return;
#if defined __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | (*mode == 'u' ? 0x4000U : 0x2000U));
    unsigned short control;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    control &= (unsigned short)~X87_EXTENDED;
    __asm__ volatile("fldcw %0" : : "m"(control));
#elif defined __aarch64__
    __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | (*mode == 'u' ? 0x400000U : 0x800000U));
#endif
}
