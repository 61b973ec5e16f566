// The clocks and seeds of C++, a wait with a deadline, and a timer inside the loop.
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <random>

using namespace std::chrono;

// A program may have its own use for the name of a clock.
extern "C" {
long times[16];
}

int main()
{
    std::random_device device;
    auto start = steady_clock::now();
    long cells[16];
    for (int i = 0; i < 16; i++) {
        auto before = high_resolution_clock::now();
        cells[i] = i * i + 7;
        times[i] = (high_resolution_clock::now() - before).count();
    }
    std::mutex mutex;
    std::unique_lock<std::mutex> lock(mutex);
    std::condition_variable().wait_for(lock, milliseconds(5), [] { return false; });
    long stamp = system_clock::now().time_since_epoch().count();
    std::printf("%ld %ld %ld %ld\n", cells[0] + cells[15] + device(), times[9], stamp, (steady_clock::now() - start).count());
}
