#include "facts/prover.h"

#include "base/each.h"
#include "base/limits.h"

/* A constraint that does not fit is dropped, which only loses proofs. */
enum { MOST_COLUMNS = 47 };

/* factors[0] is the constant. */
typedef struct {
    gint64 factors[MOST_COLUMNS + 1];
} Row;

typedef struct {
    Term columns[MOST_COLUMNS + 1];
    int width;
    GArray *rows;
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

static Row *row_at(const Table *table, guint index)
{
    return &g_array_index(table->rows, Row, index);
}

/* The variables are integers, so the constant may be rounded down with the common divisor. */
static void add_row(Table *table, Row *row)
{
    gint64 divisor = 0;
    for (int i = 1; i < table->width; i++)
        divisor = row->factors[i] ? integer_gcd(divisor, row->factors[i]) : divisor;
    if (!divisor) {
        table->refuted |= row->factors[0] < 0;
        return;
    }
    if (divisor > 1) {
        row->factors[0] = row->factors[0] / divisor - (row->factors[0] % divisor < 0);
        for (int i = 1; i < table->width; i++)
            row->factors[i] /= divisor;
    }
    for (guint i = 0; i < table->rows->len; i++) {
        Row *known = row_at(table, i);
        if (memcmp(known->factors + 1, row->factors + 1, (size_t)(table->width - 1) * sizeof(gint64)) == 0) {
            known->factors[0] = MIN(known->factors[0], row->factors[0]);
            return;
        }
    }
    if (!limit_is_passed(LIMIT_PROVER_ROWS, table->rows->len + 1))
        g_array_append_val(table->rows, *row);
}

static void add_poly(Table *table, const Poly *poly)
{
    Row row = {{0}};
    for (int i = 0; poly && i < poly->count; i++) {
        int column = 0;
        while (column < table->width && term_compare(&table->columns[column], &poly->terms[i]) != 0)
            column++;
        if (column > MOST_COLUMNS)
            return;
        if (column == table->width)
            table->columns[table->width++] = poly->terms[i];
        row.factors[column] = poly->terms[i].factor;
    }
    add_row(table, &row);
}

static void combine(Table *table, const Row *lower, const Row *upper, int column)
{
    Row row = {{0}};
    for (int i = 0; i < table->width; i++) {
        gint64 a, b;
        if (__builtin_mul_overflow(lower->factors[i], -upper->factors[column], &a) ||
            __builtin_mul_overflow(upper->factors[i], lower->factors[column], &b) ||
            __builtin_add_overflow(a, b, &row.factors[i]) || row.factors[i] == G_MININT64)
            return;
    }
    add_row(table, &row);
}

static void eliminate(Table *table, int column)
{
    g_autoptr(GArray) old = table->rows;
    table->rows = g_array_sized_new(FALSE, FALSE, sizeof(Row), old->len);
    const Row *rows = (const Row *)old->data;
    for (guint i = 0; i < old->len; i++)
        if (!rows[i].factors[column])
            g_array_append_val(table->rows, rows[i]);
    for (guint i = 0; i < old->len; i++)
        for (guint k = 0; rows[i].factors[column] > 0 && k < old->len && !table->refuted; k++)
            if (rows[k].factors[column] < 0)
                combine(table, &rows[i], &rows[k], column);
}

/* The one that makes the fewest rows; one with factors of 1 loses no integer solutions, so it goes first. */
static int cheapest_column(const Table *table, int least_depth)
{
    int best = 0, least = G_MAXINT;
    for (int column = 1; column < table->width; column++) {
        int lower = 0, upper = 0;
        bool scaled_lower = false, scaled_upper = false;
        for (guint i = 0; i < table->rows->len; i++) {
            gint64 factor = row_at(table, i)->factors[column];
            lower += factor > 0;
            upper += factor < 0;
            scaled_lower |= factor > 1;
            scaled_upper |= factor < -1;
        }
        int cost =
            lower * upper - lower - upper + (scaled_lower && scaled_upper ? limit(LIMIT_PROVER_ROWS) : 0);
        if (lower + upper && cost < least && term_depth(&table->columns[column]) >= least_depth) {
            best = column;
            least = cost;
        }
    }
    return best;
}

/* The newest constraints are those that matter most, so they get their columns first. */
static void solve(Table *table, const GPtrArray *facts, const Poly *more, int least_depth)
{
    *table = (Table){.columns = {{.factor = 1}}, .width = 1, .rows = g_array_new(FALSE, FALSE, sizeof(Row))};
    add_poly(table, more);
    for (guint i = facts->len; i-- > 0;)
        add_poly(table, facts->pdata[i]);
    for (int column; !table->refuted && (column = cheapest_column(table, least_depth));)
        eliminate(table, column);
}

static bool refutes_with(const GPtrArray *facts, const Poly *more)
{
    Table table;
    solve(&table, facts, more, DEPTH_FIXED);
    g_array_unref(table.rows);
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
    for (guint i = 0; i < table.rows->len; i++) {
        const Poly *sum = poly_constant(arena, 0);
        for (int column = 0; column < table.width; column++) {
            Term term = table.columns[column];
            term.factor = row_at(&table, i)->factors[column];
            sum = term.factor ? poly_add(arena, sum, poly_term(arena, term)) : sum;
        }
        if (sum && poly_depth(sum) == DEPTH_FIXED)
            g_ptr_array_add(demands, (Poly *)sum);
    }
    g_array_unref(table.rows);
    return demands;
}
