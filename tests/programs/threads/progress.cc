/* A std::thread reads the counter of a loop, and nothing else of it. */
// run: 3000
// other: 0, 1, 4001
// flags: -pthread
// find: fill loop
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 100; k++)
        x = x * 1664525u + (x >> 13);
    return x;
}

static unsigned fill(int n)
{
    std::vector<unsigned> out(n + 1);
    std::atomic<int> done(0), shown(0);
    std::atomic<bool> stop(false);
    std::thread bar([&] {
        while (!stop) {
            shown = done.load();
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    });
    for (int i = 0; i < n; i++) {
        out[i] = mix(i);
        done++;
    }
    stop = true;
    bar.join();
    return out[n / 2] + done;
}

int main(int argc, char **argv)
{
    std::printf("%u\n", fill(std::atoi(argv[argc - 1])));
}
