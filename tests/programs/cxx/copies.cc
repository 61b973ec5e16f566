/* Making and ending a copy must run none of the program's code, and must lose no result. */
// run: 500 0
// other: 0 1, 1 0, 800 1
// find: without_default loop
// find: counted_constructor loop
// find: inside_owner loop
// find: run loop
// find: beside_results loop
// find: named_by_alias loop
// find: counts_by_alias loop
// find: wide_elements loop
// find: in_lambda loop
// find: whole_range loop
// trap: owners_in_vector
// trap: end_taken_before
// trap: leaves_for_destructor
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

enum { MOST = 1000, WIDTH = 32 };
static unsigned out[MOST];
static int made, talks;

static unsigned mix(unsigned x)
{
    return (x + 1) * 40503u % 977;
}

static unsigned digest(const unsigned *row, int count)
{
    unsigned sum = 0;
    for (int j = 0; j < count; j++)
        sum = sum * 3 + row[j];
    return sum;
}

static void fill(unsigned *row, int seed)
{
    for (int j = 0; j < WIDTH; j++)
        row[j] = mix(seed + j);
}

struct Seeded {
    explicit Seeded(int) {}
    unsigned row[WIDTH];
};

static void without_default(int n)
{
    Seeded work(1);
    for (int i = 0; i < n; i++) {
        fill(work.row, i);
        out[i] += digest(work.row, WIDTH);
    }
}

struct Counted {
    Counted() : row() { made++; }
    unsigned row[WIDTH];
};

static void counted_constructor(int n)
{
    Counted work;
    for (int i = 0; i < n; i++) {
        fill(work.row, i);
        out[i] += digest(work.row, WIDTH);
    }
}

struct Owner {
    std::unique_ptr<unsigned> bias{new unsigned(3)};
    unsigned row[WIDTH];
};

static void inside_owner(int n)
{
    Owner work;
    for (int i = 0; i < n; i++) {
        fill(work.row, i);
        out[i] += digest(work.row, WIDTH) + *work.bias;
    }
}

class Filter {
    unsigned gain = 5, taps[WIDTH];

  public:
    void run(int n)
    {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < WIDTH; j++)
                taps[j] = mix(i + j) * gain;
            out[i] += digest(taps, WIDTH);
        }
    }
};

struct Table {
    unsigned row[WIDTH];
    std::vector<unsigned> results;
};

static void beside_results(int n)
{
    Table table;
    table.results.resize(n + 1);
    for (int i = 0; i < n; i++) {
        fill(table.row, i);
        table.results[i] = digest(table.row, WIDTH);
    }
    out[0] += digest(table.results.data(), n);
}

using Row = std::vector<unsigned>;

static void named_by_alias(int n)
{
    Row row(WIDTH);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < WIDTH; j++)
            row[j] = mix(i + j);
        out[i] += digest(row.data(), WIDTH);
    }
}

static void counts_by_alias(int n)
{
    Row counts(WIDTH);
    for (int i = 0; i < n; i++)
        counts[mix(i) % WIDTH]++;
    out[1] += digest(counts.data(), WIDTH);
}

struct alignas(128) Line {
    unsigned row[WIDTH];
};

static void wide_elements(int n, int m)
{
    Line *lines = new Line[m];
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < m; k++)
            fill(lines[k].row, i + k);
        for (int k = 0; k < m; k++)
            out[i] += digest(lines[k].row, WIDTH) + reinterpret_cast<unsigned long>(lines + k) % 128;
    }
    delete[] lines;
}

static void in_lambda(int n, unsigned *row)
{
    for (int i = 0; i < n; i++) {
        fill(row, i);
        out[i] += [row] { return digest(row, WIDTH); }();
    }
}

static void whole_range(int n)
{
    static unsigned char cells[1100000];
    for (int i = 0; i < n / 200; i++) {
        __builtin_memset(&cells, i, sizeof cells);
        out[i] += cells[mix(i)] + sizeof cells;
    }
}

struct Logged {
    unsigned value = 0;
    Logged() = default;
    Logged(const Logged &other) : value(other.value) { made++; }
};

static void owners_in_vector(int n)
{
    std::vector<Logged> row(WIDTH);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < WIDTH; j++)
            row[j].value = mix(i + j);
        for (int j = 0; j < WIDTH; j++)
            out[i] = out[i] * 3 + row[j].value;
    }
}

static void end_taken_before(int n)
{
    Row row(WIDTH);
    auto end = row.end();
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < WIDTH; j++)
            row[j] = mix(i + j);
        for (auto at = row.begin(); at != end; ++at)
            out[i] = out[i] * 3 + *at;
    }
}

static unsigned key;

static struct Reporter {
    ~Reporter()
    {
        if (talks)
            printf("key %u\n", key);
    }
} reporter;

static void leaves_for_destructor(int n)
{
    for (int i = 0; i < n; i++) {
        key = mix(i);
        out[i] += key * key;
    }
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0;
    unsigned row[WIDTH];
    talks = argc > 2 && atoi(argv[2]);
    without_default(n), counted_constructor(n), inside_owner(n), Filter().run(n), beside_results(n);
    named_by_alias(n), counts_by_alias(n), wide_elements(n, 2 + talks), in_lambda(n, row), whole_range(n);
    owners_in_vector(n), end_taken_before(n), leaves_for_destructor(n);
    printf("%u %d\n", digest(out, MOST), made);
}
