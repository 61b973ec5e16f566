/* The clocks of libstdc++ and MPI, which trials link with --wrap. They call none of the real functions, whose
 * libraries a static link has searched by now. */
#include "shims/clock.h"

#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
double __wrap_MPI_Wtime(void)
{
    return (double)cutask_clock_read(CLOCK_MONOTONIC) / CUTASK_BILLION;
}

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
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void)
{
    unsigned value = 0;
    if (!cutask_seed_fill(&value, sizeof value))
        syscall(SYS_getrandom, &value, sizeof value, 0);
    return value;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
