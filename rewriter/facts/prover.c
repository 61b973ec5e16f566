#include "facts/prover.h"

#include "base/each.h"
#include "base/limits.h"

/* A constraint that does not fit is dropped, which only loses proofs. */
enum { MOST_COLUMNS = 47 };

/* Rows of `stride` numbers: a hash of the factors, the constant, and a factor for each further column. */
typedef struct {
    Term columns[MOST_COLUMNS + 1];
    int width, stride, count, most_rows;
    GArray *numbers;
    bool refuted;
} Table;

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
    return (gint64 *)table->numbers->data + (size_t)index * (size_t)table->stride + 1;
}

/* Room for one more row, which counts once it is added. It stays valid until the next call. */
static gint64 *spare_row(Table *table)
{
    guint needed = (guint)((table->count + 1) * table->stride);
    if (table->numbers->len < needed)
        g_array_set_size(table->numbers, 2 * needed);
    return row_at(table, table->count);
}

/* The variables are integers, so the constant may be rounded down with the common divisor. `first` is the
 * first row that can be its like. */
static void add_spare_row(Table *table, int first)
{
    gint64 *row = row_at(table, table->count), divisor = 0;
    guint64 hash = 0;
    for (int i = 1; i < table->width && divisor != 1; i++)
        divisor = row[i] ? integer_gcd(row[i], divisor) : divisor;
    if (!divisor) {
        table->refuted |= row[0] < 0;
        return;
    }
    if (divisor > 1)
        row[0] = row[0] / divisor - (row[0] % divisor < 0);
    for (int i = 1; i < table->width; i++) {
        if (divisor > 1 && row[i])
            row[i] /= divisor;
        hash = hash * 1000003 + (guint64)row[i];
    }
    row[-1] = (gint64)hash;
    for (int i = first; i < table->count; i++) {
        gint64 *known = row_at(table, i);
        if (known[-1] == row[-1] &&
            memcmp(known + 1, row + 1, (size_t)(table->width - 1) * sizeof *row) == 0) {
            known[0] = MIN(known[0], row[0]);
            return;
        }
    }
    table->count += table->count - first < table->most_rows ||
                    !limit_is_passed(LIMIT_PROVER_ROWS, table->count - first + 1);
}

/* -1 where the term has none, and none is left or `adds` is false. */
static int column_of(Table *table, const Term *term, bool adds)
{
    for (int column = 0; column < table->width; column++) {
        const Term *known = &table->columns[column];
        if (known->degree == term->degree && (!term->degree || known->atoms[0] == term->atoms[0]) &&
            (term->degree < 2 || term_compare(known, term) == 0))
            return column;
    }
    if (!adds || table->width > MOST_COLUMNS)
        return -1;
    table->columns[table->width] = *term;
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
    for (int i = 0; i < table->width; i++) {
        gint64 a, b;
        if (__builtin_mul_overflow(lower[i], -upper[column], &a) ||
            __builtin_mul_overflow(upper[i], lower[column], &b) || __builtin_add_overflow(a, b, &row[i]) ||
            row[i] == G_MININT64)
            return;
    }
    add_spare_row(table, first);
}

/* The new rows are made behind the old ones, and then take their place. */
static void eliminate(Table *table, int column)
{
    int old = table->count;
    size_t bytes = (size_t)table->stride * sizeof(gint64);
    for (int i = 0; i < old; i++)
        if (!row_at(table, i)[column]) {
            gint64 *copy = spare_row(table);
            memcpy(copy - 1, row_at(table, i) - 1, bytes);
            table->count++;
        }
    for (int i = 0; i < old; i++)
        for (int k = 0; row_at(table, i)[column] > 0 && k < old && !table->refuted; k++)
            if (row_at(table, k)[column] < 0)
                combine(table, i, k, column, old);
    table->count -= old;
    memmove(row_at(table, 0) - 1, row_at(table, old) - 1, (size_t)table->count * bytes);
}

/* How the rows bound one column. */
typedef struct {
    int lower, upper;
    bool scaled_lower, scaled_upper;
} Bounds;

static void count_bounds(const Table *table, Bounds *bounds)
{
    memset(bounds, 0, (size_t)table->width * sizeof *bounds);
    for (int i = 0; i < table->count; i++) {
        const gint64 *row = row_at(table, i);
        for (int column = 1; column < table->width; column++)
            if (row[column] > 0) {
                bounds[column].lower++;
                bounds[column].scaled_lower |= row[column] > 1;
            } else if (row[column] < 0) {
                bounds[column].upper++;
                bounds[column].scaled_upper |= row[column] < -1;
            }
    }
}

/* A variable with bounds on one side alone can meet them all, so its rows say nothing. Tells whether any
 * went. */
static bool drop_unbounded(Table *table, const Bounds *bounds, const bool *can_go)
{
    int loose[MOST_COLUMNS + 1], count = 0, kept = 0;
    for (int column = 1; column < table->width; column++)
        if (can_go[column] && !bounds[column].lower != !bounds[column].upper)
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
static int cheapest_column(const Table *table, const Bounds *bounds, const bool *can_go)
{
    int best = 0, least = G_MAXINT;
    for (int column = 1; column < table->width; column++) {
        Bounds own = bounds[column];
        int cost = own.lower * own.upper - own.lower - own.upper +
                   (own.scaled_lower && own.scaled_upper ? table->most_rows : 0);
        if (own.lower + own.upper && cost < least && can_go[column]) {
            best = column;
            least = cost;
        }
    }
    return best;
}

/* The newest constraints are those that matter most, so they get their columns first. */
static void fill_table(Table *table, const GPtrArray *facts, const Poly *more)
{
    table->columns[0] = (Term){.factor = 1};
    table->width = 1;
    table->count = 0;
    table->most_rows = limit(LIMIT_PROVER_ROWS);
    table->refuted = false;
    add_columns(table, more);
    for (guint i = facts->len; i-- > 0;)
        add_columns(table, facts->pdata[i]);
    table->stride = table->width + 1;
    table->numbers =
        g_array_sized_new(FALSE, FALSE, sizeof(gint64), 4 * (facts->len + 2) * (guint)table->stride);
    add_poly(table, more);
    for (guint i = facts->len; i-- > 0;)
        add_poly(table, facts->pdata[i]);
}

static void solve(Table *table, const GPtrArray *facts, const Poly *more, int least_depth)
{
    Bounds bounds[MOST_COLUMNS + 1];
    bool can_go[MOST_COLUMNS + 1] = {false};
    fill_table(table, facts, more);
    for (int column = 1; column < table->width; column++)
        can_go[column] = term_depth(&table->columns[column]) >= least_depth;
    while (!table->refuted) {
        count_bounds(table, bounds);
        if (drop_unbounded(table, bounds, can_go))
            continue;
        int column = cheapest_column(table, bounds, can_go);
        if (!column)
            return;
        eliminate(table, column);
    }
}

static bool refutes_with(const GPtrArray *facts, const Poly *more)
{
    Table table;
    solve(&table, facts, more, DEPTH_FIXED);
    g_array_unref(table.numbers);
    return table.refuted;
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
    solve(&table, constraints.at_least_zero, NULL, DEPTH_PASS);
    GPtrArray *demands = arena_list(arena);
    for (int i = 0; i < table.count; i++) {
        const Poly *sum = poly_constant(arena, 0);
        for (int column = 0; column < table.width; column++) {
            Term term = table.columns[column];
            term.factor = row_at(&table, i)[column];
            sum = term.factor ? poly_add(arena, sum, poly_term(arena, term)) : sum;
        }
        if (sum && poly_depth(sum) == DEPTH_FIXED)
            g_ptr_array_add(demands, (Poly *)sum);
    }
    g_array_unref(table.numbers);
    return demands;
}
