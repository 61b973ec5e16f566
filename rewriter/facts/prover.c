#include "facts/prover.h"

#include "base/each.h"
#include "base/limits.h"

/* A constraint that does not fit is dropped, which only loses proofs. */
enum { MOST_COLUMNS = 47 };

/* Rows of `stride` numbers: a hash of the factors, the constant, and a factor for each further column. */
typedef struct {
    const Term *columns[MOST_COLUMNS + 1];
    const Atom *leaders[MOST_COLUMNS + 1]; /* the first atom of each */
    guint64 weights[MOST_COLUMNS + 1];     /* in the hash */
    bool can_go[MOST_COLUMNS + 1];
    int width, stride, count, most_rows;
    gint64 *numbers;
    size_t room;
    int *slots; /* by hash: one more than the index of a row, or 0 */
    guint slot_mask;
    bool refuted;
} Table;

/* The same table comes up again and again: for each neighbour of an access, each loop of a nest and each
 * draft. It is known by a fingerprint of 128 bits. */
typedef struct {
    guint64 fingerprint[2];
    bool refuted, passed_limit;
} Answer;

enum { KEPT_ANSWERS = 1 << 16 };
static Answer answers[KEPT_ANSWERS];

/* The finalizer of SplitMix64. */
static guint64 mix(guint64 bits)
{
    bits = (bits ^ bits >> 30) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * G_GUINT64_CONSTANT(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

Constraints constraints_new(Arena *arena)
{
    return (Constraints){arena_list(arena), arena_list(arena)};
}

Constraints constraints_copy(Arena *arena, Constraints constraints)
{
    Constraints copy = constraints_new(arena);
    g_ptr_array_extend(copy.at_least_zero, constraints.at_least_zero, NULL, NULL);
    g_ptr_array_extend(copy.not_zero, constraints.not_zero, NULL, NULL);
    return copy;
}

void constraints_add(Constraints constraints, const Poly *at_least_zero)
{
    if (at_least_zero)
        g_ptr_array_add(constraints.at_least_zero, (Poly *)at_least_zero);
}

void constraints_add_zero(Arena *arena, Constraints constraints, const Poly *zero)
{
    constraints_add(constraints, zero);
    constraints_add(constraints, poly_scale(arena, zero, -1));
}

static gint64 *row_at(const Table *table, int index)
{
    return table->numbers + (size_t)index * (size_t)table->stride + 1;
}

/* Room for one more row, which counts once it is added. It stays valid until the next call. */
static gint64 *spare_row(Table *table)
{
    size_t needed = (size_t)(table->count + 1) * (size_t)table->stride;
    if (table->room < needed) {
        table->room = 2 * needed;
        table->numbers = g_renew(gint64, table->numbers, table->room);
    }
    return row_at(table, table->count);
}

/* Starts a set of up to so many different rows. */
static void clear_slots(Table *table, gint64 rows)
{
    table->slot_mask = (2U << g_bit_storage((gulong)MIN(rows, table->most_rows))) - 1;
    table->slots = g_renew(int, table->slots, table->slot_mask + 1);
    memset(table->slots, 0, (table->slot_mask + 1) * sizeof *table->slots);
}

/* That of the row with the same factors, or else a free one. */
static int *slot_of(const Table *table, const gint64 *row)
{
    for (guint at = (guint)((guint64)row[-1] >> 40);; at++) {
        int *slot = &table->slots[at & table->slot_mask];
        const gint64 *known = *slot ? row_at(table, *slot - 1) : NULL;
        if (!known || (known[-1] == row[-1] &&
                       memcmp(known + 1, row + 1, (size_t)(table->width - 1) * sizeof *row) == 0))
            return slot;
    }
}

/* 0 where all factors are. Most rows have a factor of 1, and so need no division. */
static gint64 divisor_of(const Table *table, const gint64 *row)
{
    gint64 divisor = 0;
    for (int i = 1; i < table->width; i++)
        if (row[i] == 1 || row[i] == -1)
            return 1;
    for (int i = 1; i < table->width && divisor != 1; i++)
        if (row[i])
            divisor = divisor ? integer_gcd(row[i], divisor) : ABS(row[i]);
    return divisor;
}

/* The variables are integers, so the constant may be rounded down with the common divisor. `first` is the
 * first row that can be its like. */
static void add_spare_row(Table *table, int first)
{
    gint64 *row = row_at(table, table->count), divisor = divisor_of(table, row);
    if (!divisor) {
        table->refuted |= row[0] < 0;
        return;
    }
    if (divisor > 1) {
        row[0] = row[0] / divisor - (row[0] % divisor < 0);
        for (int i = 1; i < table->width; i++)
            row[i] = row[i] ? row[i] / divisor : 0;
    }
    guint64 hash = 0;
    for (int i = 1, width = table->width; i < width; i++)
        hash += table->weights[i] * (guint64)row[i];
    row[-1] = (gint64)hash;
    int *slot = slot_of(table, row), rows = table->count - first;
    if (*slot) {
        gint64 *known = row_at(table, *slot - 1);
        known[0] = MIN(known[0], row[0]);
    } else if (rows < table->most_rows || !limit_is_passed(LIMIT_PROVER_ROWS, rows + 1)) {
        *slot = ++table->count;
    }
}

/* -1 where the term has none, and none is left or `adds` is false. */
static int column_of(Table *table, const Term *term, bool adds)
{
    if (!term->degree)
        return 0;
    for (int column = 1; column < table->width; column++)
        if (table->leaders[column] == term->atoms[0] && table->columns[column]->degree == term->degree &&
            (term->degree == 1 || term_compare(table->columns[column], term) == 0))
            return column;
    if (!adds || table->width > MOST_COLUMNS)
        return -1;
    table->columns[table->width] = term;
    table->leaders[table->width] = term->atoms[0];
    table->weights[table->width] = mix((guint64)table->width);
    return table->width++;
}

static void add_columns(Table *table, const Poly *poly)
{
    for (int i = 0; poly && i < poly->count; i++)
        column_of(table, &poly->terms[i], true);
}

static void add_poly(Table *table, const Poly *poly)
{
    gint64 *row = spare_row(table);
    memset(row, 0, (size_t)table->width * sizeof *row);
    for (int i = 0; poly && i < poly->count; i++) {
        int column = column_of(table, &poly->terms[i], false);
        if (column < 0)
            return;
        row[column] = poly->terms[i].factor;
    }
    add_spare_row(table, 0);
}

static void combine(Table *table, int lower_index, int upper_index, int column, int first)
{
    gint64 *row = spare_row(table);
    const gint64 *lower = row_at(table, lower_index), *upper = row_at(table, upper_index);
    gint64 of_lower = -upper[column], of_upper = lower[column];
    for (int i = 0, width = table->width; i < width; i++) {
        gint64 a, b;
        if (__builtin_mul_overflow(lower[i], of_lower, &a) ||
            __builtin_mul_overflow(upper[i], of_upper, &b) || __builtin_add_overflow(a, b, &row[i]) ||
            row[i] == G_MININT64)
            return;
    }
    add_spare_row(table, first);
}

/* The new rows are made behind the old ones, and then take their place. */
static void eliminate(Table *table, int column)
{
    int old = table->count, upper_count = 0;
    size_t bytes = (size_t)table->stride * sizeof(gint64);
    g_autofree int *uppers = g_new(int, old);
    for (int i = 0; i < old; i++)
        if (row_at(table, i)[column] < 0)
            uppers[upper_count++] = i;
    clear_slots(table, (gint64)old * (upper_count + 1));
    for (int i = 0; i < old; i++)
        if (!row_at(table, i)[column]) {
            gint64 *copy = spare_row(table);
            memcpy(copy - 1, row_at(table, i) - 1, bytes);
            int *slot = slot_of(table, copy);
            *slot = ++table->count;
        }
    for (int i = 0; i < old; i++)
        for (int k = 0; row_at(table, i)[column] > 0 && k < upper_count && !table->refuted; k++)
            combine(table, i, uppers[k], column, old);
    table->count -= old;
    memmove(row_at(table, 0) - 1, row_at(table, old) - 1, (size_t)table->count * bytes);
}

/* How the rows bound one column. */
typedef struct {
    int lower, upper;
    gint64 least, greatest; /* of its factors */
} Bounds;

static void count_bounds(const Table *table, Bounds *bounds)
{
    memset(bounds, 0, (size_t)table->width * sizeof *bounds);
    for (int i = 0; i < table->count; i++) {
        const gint64 *row = row_at(table, i);
        for (int column = 1, width = table->width; column < width; column++) {
            bounds[column].lower += row[column] > 0;
            bounds[column].upper += row[column] < 0;
            bounds[column].greatest = MAX(bounds[column].greatest, row[column]);
            bounds[column].least = MIN(bounds[column].least, row[column]);
        }
    }
}

/* Later steps need not look at columns that no row has any more. */
static void drop_empty_columns(Table *table, Bounds *bounds)
{
    int origins[MOST_COLUMNS + 1], width = 1;
    for (int column = 1; column < table->width; column++)
        if (bounds[column].lower + bounds[column].upper) {
            bounds[width] = bounds[column];
            table->columns[width] = table->columns[column];
            table->weights[width] = table->weights[column];
            table->can_go[width] = table->can_go[column];
            origins[width++] = column;
        }
    for (int i = 0; i < table->count && width < table->width; i++) {
        gint64 *row = row_at(table, i);
        for (int column = 1; column < width; column++)
            row[column] = row[origins[column]];
    }
    table->width = width;
}

/* A variable with bounds on one side alone can meet them all, so its rows say nothing. Tells whether any
 * went. */
static bool drop_unbounded(Table *table, const Bounds *bounds)
{
    int loose[MOST_COLUMNS + 1], count = 0, kept = 0;
    for (int column = 1; column < table->width; column++)
        if (table->can_go[column] && !bounds[column].lower != !bounds[column].upper)
            loose[count++] = column;
    for (int i = 0; i < table->count && count; i++) {
        const gint64 *row = row_at(table, i);
        int k = 0;
        while (k < count && !row[loose[k]])
            k++;
        if (k == count)
            memmove(row_at(table, kept++) - 1, row - 1, (size_t)table->stride * sizeof *row);
    }
    table->count = count ? kept : table->count;
    return count > 0;
}

/* The one that makes the fewest rows; one with factors of 1 loses no integer solutions, so it goes first. */
static int cheapest_column(const Table *table, const Bounds *bounds)
{
    int best = 0, least = G_MAXINT;
    for (int column = 1; column < table->width; column++) {
        Bounds own = bounds[column];
        int cost = own.lower * own.upper - own.lower - own.upper +
                   (own.greatest > 1 && own.least < -1 ? table->most_rows : 0);
        if (own.lower + own.upper && cost < least && table->can_go[column]) {
            best = column;
            least = cost;
        }
    }
    return best;
}

/* The newest constraints are those that matter most, so they get their columns first. */
static void fill_table(Table *table, const GPtrArray *facts, const Poly *more)
{
    static const Term one = {.factor = 1};
    table->columns[0] = &one;
    table->width = 1;
    table->count = 0;
    table->most_rows = limit(LIMIT_PROVER_ROWS);
    table->refuted = false;
    add_columns(table, more);
    for (guint i = facts->len; i-- > 0;)
        add_columns(table, facts->pdata[i]);
    table->stride = table->width + 1;
    table->room = 2 * (size_t)(facts->len + 2) * (size_t)table->stride;
    table->numbers = g_new(gint64, table->room);
    table->slots = NULL;
    clear_slots(table, facts->len + 1);
    add_poly(table, more);
    for (guint i = facts->len; i-- > 0;)
        add_poly(table, facts->pdata[i]);
}

static void free_table(Table *table)
{
    g_free(table->numbers);
    g_free(table->slots);
}

static void solve(Table *table, int least_depth)
{
    Bounds bounds[MOST_COLUMNS + 1];
    for (int column = 1; column < table->width; column++)
        table->can_go[column] = term_depth(table->columns[column]) >= least_depth;
    while (!table->refuted) {
        count_bounds(table, bounds);
        if (drop_unbounded(table, bounds))
            continue;
        drop_empty_columns(table, bounds);
        int column = cheapest_column(table, bounds);
        if (!column)
            return;
        eliminate(table, column);
    }
}

static Answer fingerprint_of(const Table *table)
{
    guint64 first = 1, second = mix((guint64)table->width << 32 | (guint)table->count);
    for (int i = 0; i < table->count; i++) {
        const gint64 *row = row_at(table, i);
        for (int column = 0; column < table->width; column++)
            if (row[column]) {
                guint64 place = (guint64)i << 8 | (guint)column;
                first = mix(first + place) + (guint64)row[column];
                second = mix(second ^ (guint64)row[column]) - place + first;
            }
    }
    return (Answer){.fingerprint = {mix(first), mix(second) | 1}};
}

/* A known answer tells of its limit again, so that nothing depends on what was asked before. */
static bool is_refuted(Table *table)
{
    Answer asked = fingerprint_of(table), *known = &answers[asked.fingerprint[0] % KEPT_ANSWERS];
    if (memcmp(known->fingerprint, asked.fingerprint, sizeof asked.fingerprint) != 0) {
        guint passes = limits_count_passes();
        solve(table, DEPTH_FIXED);
        asked.refuted = table->refuted;
        asked.passed_limit = limits_count_passes() != passes;
        *known = asked;
    } else if (known->passed_limit) {
        limit_is_passed(LIMIT_PROVER_ROWS, G_MAXINT64);
    }
    return known->refuted;
}

static bool refutes_with(const GPtrArray *facts, const Poly *more)
{
    Table table;
    fill_table(&table, facts, more);
    bool refuted = table.refuted || is_refuted(&table);
    free_table(&table);
    return refuted;
}

bool prover_refutes(Arena *arena, Constraints constraints)
{
    const GPtrArray *facts = constraints.at_least_zero;
    if (refutes_with(facts, NULL))
        return true;
    for (guint i = 0; i < MIN(constraints.not_zero->len, (guint)limit(LIMIT_PROVER_CASES)); i++) {
        const Poly *split = constraints.not_zero->pdata[i];
        if (refutes_with(facts, poly_plus(arena, split, -1)) &&
            refutes_with(facts, poly_plus(arena, poly_scale(arena, split, -1), -1)))
            return true;
    }
    return false;
}

bool prover_implies(Arena *arena, Constraints constraints, const Poly *at_least_zero)
{
    gint64 value;
    if (poly_is_constant(at_least_zero, &value))
        return value >= 0;
    return at_least_zero && refutes_with(constraints.at_least_zero,
                                         poly_plus(arena, poly_scale(arena, at_least_zero, -1), -1));
}

GPtrArray *prover_project(Arena *arena, Constraints constraints)
{
    Table table;
    fill_table(&table, constraints.at_least_zero, NULL);
    solve(&table, DEPTH_PASS);
    GPtrArray *demands = arena_list(arena);
    for (int i = 0; i < table.count; i++) {
        const Poly *sum = poly_constant(arena, 0);
        for (int column = 0; column < table.width; column++) {
            Term term = *table.columns[column];
            term.factor = row_at(&table, i)[column];
            sum = term.factor ? poly_add(arena, sum, poly_term(arena, term)) : sum;
        }
        if (sum && poly_depth(sum) == DEPTH_FIXED)
            g_ptr_array_add(demands, (Poly *)sum);
    }
    free_table(&table);
    return demands;
}
