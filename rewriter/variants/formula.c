/* Recursive descent. A fault is a NAN, which every operation passes on. */
#include "variants/formula.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

enum { LONGEST_FORMULA = 1000 };

typedef struct {
    const char *at;
    double n;
} Reader;

static const struct {
    const char *opening;
    double (*apply)(double);
} FUNCTIONS[] = {{"log2(", log2}, {"log(", log}, {"sqrt(", sqrt}};

static double read_sum(Reader *reader);

static bool accept(Reader *reader, const char *token)
{
    reader->at += strspn(reader->at, " \t");
    if (!g_str_has_prefix(reader->at, token))
        return false;
    reader->at += strlen(token);
    return true;
}

static double read_to_parenthesis(Reader *reader)
{
    double value = read_sum(reader);
    return accept(reader, ")") ? value : NAN;
}

static double read_atom(Reader *reader)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
        if (accept(reader, FUNCTIONS[i].opening))
            return FUNCTIONS[i].apply(read_to_parenthesis(reader));
    if (accept(reader, "("))
        return read_to_parenthesis(reader);
    if (accept(reader, "n"))
        return reader->n;
    if (!g_ascii_isdigit(*reader->at) && *reader->at != '.')
        return NAN;
    return g_ascii_strtod(reader->at, (char **)&reader->at);
}

static double read_power(Reader *reader)
{
    if (accept(reader, "-"))
        return -read_power(reader);
    double base = read_atom(reader);
    if (!accept(reader, "^") && !accept(reader, "**"))
        return base;
    double exponent = read_power(reader);
    return isnan(base) || isnan(exponent) ? NAN : pow(base, exponent);
}

static double read_product(Reader *reader)
{
    double value = read_power(reader);
    for (;;)
        if (accept(reader, "*"))
            value *= read_power(reader);
        else if (accept(reader, "/"))
            value /= read_power(reader);
        else
            return value;
}

static double read_sum(Reader *reader)
{
    double value = read_product(reader);
    for (;;)
        if (accept(reader, "+"))
            value += read_product(reader);
        else if (accept(reader, "-"))
            value -= read_product(reader);
        else
            return value;
}

double formula_value(const char *text, double n)
{
    Reader reader = {text, n};
    double value = strlen(text) > LONGEST_FORMULA ? NAN : read_sum(&reader);
    return *reader.at ? NAN : value;
}
