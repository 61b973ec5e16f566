/* OpenMP's clock, which trials link with --wrap. It has a file of its own and names the real function, so
 * that just those programs need -fopenmp that call it. */
#include "shims/clock.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
double __real_omp_get_wtime(void);

double __wrap_omp_get_wtime(void)
{
    double seconds = (double)cutask_clock_read(CLOCK_MONOTONIC) / CUTASK_BILLION;
    return cutask_clock_is_pinned() ? seconds : __real_omp_get_wtime();
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
