// run: 300
// other: 0, 1, 20000
// find: qualified loop
// find: by_reference loop
// find: behind_static loop
// trap: walks
// holds: cutask_rand()
#include <cstdio>
#include <cstdlib>
#include <random>

struct Bits {
    unsigned long word;
};

static unsigned out[20000];

static unsigned churn(unsigned x)
{
    for (int round = 0; round < 60; round++)
        x = (x ^ x >> 13) * 2654435761u + 1;
    return x;
}

static unsigned next(Bits &bits)
{
    bits.word ^= bits.word << 7;
    bits.word ^= bits.word >> 9;
    return bits.word >> 8;
}

static double uniform()
{
    static std::mt19937 engine;
    return engine() / 4294967296.0;
}

static void qualified(int n)
{
    for (int i = 0; i < n; i++)
        out[i] = churn(out[i] + std::rand());
}

static void by_reference(int n, Bits &bits)
{
    for (int i = 0; i < n; i++)
        out[i] = churn(out[i] + next(bits));
}

static void behind_static(int n)
{
    for (int i = 0; i < n; i++)
        out[i] = churn(out[i] + unsigned(uniform() * 1000));
}

enum Move { UP, DOWN, LEFT, RIGHT };

static Move next_move()
{
    static unsigned word = 1;
    word ^= word << 13;
    word ^= word >> 17;
    return Move(word >> 9 & 3);
}

static void walks(int n)
{
    for (int i = 0; i < n; i++)
        out[i] = churn(out[i] + next_move());
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? std::atoi(argv[1]) : 0;
    Bits bits{12345};
    qualified(n);
    by_reference(n, bits);
    behind_static(n);
    walks(n);
    unsigned digest = next(bits) + unsigned(uniform() * 1000);
    for (int i = 0; i < n; i++)
        digest = digest * 31 + out[i];
    std::printf("%u %d\n", digest, std::rand());
}
