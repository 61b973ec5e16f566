// An exception that the program can catch may not leave a team of threads.
// run: 300 8
// other: 300 -1, 0 -1
// refuse: sized_rows loop non-local-jump
// refuse: raw_rows loop non-local-jump
// refuse: catches_inside loop non-local-jump
// find: never_under_try loop
// refuse: checks_end_of_row loop
// trap: marks_checked
#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <vector>

static void sized_rows(unsigned *out, int n, long width)
{
    for (int i = 0; i < n; i++) {
        std::vector<unsigned> row(width, i);
        out[i] = row[0] * 3;
    }
}

static void raw_rows(unsigned *out, int n, unsigned long bytes)
{
    for (int i = 0; i < n; i++) {
        char *row = static_cast<char *>(::operator new(bytes));
        row[0] = char(i);
        out[i] += row[0];
        ::operator delete(row);
    }
}

static int catches_inside(unsigned *out, int n, long width)
{
    int refused = 0;
    for (int i = 0; i < n; i++) {
        try {
            std::vector<unsigned> row(width, i);
            out[i] += row[0];
        } catch (const std::length_error &) {
            refused++;
        }
    }
    return refused;
}

static void never_under_try(unsigned *out, int n)
{
    for (int i = 0; i < n; i++) {
        std::vector<unsigned> row(n, i);
        out[i] += row[0];
    }
}

static unsigned checks_end_of_row(const std::vector<unsigned> &offset, const unsigned *cells, int n)
{
    unsigned total = 0;
    for (int i = 0; i < n; i++) {
        if (offset[i + 1] < offset[i])
            throw std::runtime_error("bad offset");
        total += cells[offset[i]];
    }
    return total;
}

static void marks_checked(std::vector<int> &seen, const std::vector<unsigned> &at, int n)
{
    for (int i = 0; i < n; i++)
        seen.at(at[i] / 2) = 1;
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0;
    long width = argc > 2 ? atol(argv[2]) : 1;
    std::vector<unsigned> out(n + 1);
    try {
        sized_rows(out.data(), n, width);
    } catch (const std::exception &) {
        puts("too wide");
    }
    try {
        raw_rows(out.data(), n, labs(width));
    } catch (const std::bad_alloc &) {
        puts("too large");
    }
    printf("%d\n", catches_inside(out.data(), n, width));
    never_under_try(out.data(), n);
    printf("%u\n", out[n / 2]);
    std::vector<unsigned> offset(n + 1);
    for (int i = 0; i <= n; i++)
        offset[i] = width < 0 && i == n / 2 ? 0 : i;
    try {
        printf("%u\n", checks_end_of_row(offset, out.data(), n));
    } catch (const std::exception &error) {
        puts(error.what());
    }
    try {
        std::vector<int> seen(width < 0 ? n / 4 : n);
        marks_checked(seen, offset, n);
        printf("%d\n", n ? seen[0] : 0);
    } catch (const std::out_of_range &) {
        puts("no such cell");
    }
}
