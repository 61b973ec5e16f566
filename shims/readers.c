/* The clocks of libraries other than libc, which trials link with --wrap. The file is compiled once for each
 * library, so that a program needs only those that it calls, and still fails to link without them. */
#include "shims/clock.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
#define SECONDS(name)                                                                 \
    double __real_##name(void);                                                       \
    double __wrap_##name(void)                                                        \
    {                                                                                 \
        double seconds = (double)cutask_clock_read(CLOCK_MONOTONIC) / CUTASK_BILLION; \
        return cutask_clock_is_pinned() ? seconds : __real_##name();                  \
    }

#if defined READERS_openmp
SECONDS(omp_get_wtime)
#elif defined READERS_mpi
SECONDS(MPI_Wtime)
#else
/* std::chrono::system_clock::now(), which high_resolution_clock is too, and steady_clock::now(). */
long long __wrap__ZNSt6chrono3_V212system_clock3nowEv(void)
{
    return cutask_clock_read(CLOCK_REALTIME);
}

long long __wrap__ZNSt6chrono3_V212steady_clock3nowEv(void)
{
    return cutask_clock_read(CLOCK_MONOTONIC);
}

/* std::random_device::_M_getval(). */
unsigned __real__ZNSt13random_device9_M_getvalEv(void *device);
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void *device)
{
    unsigned value;
    return cutask_clock_seed(&value, sizeof value) ? value : __real__ZNSt13random_device9_M_getvalEv(device);
}
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
