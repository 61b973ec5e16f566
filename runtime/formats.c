/* The memory that the formats of printf and scanf name. */
#include "runtime/library.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* The arguments after a format: those of the call, or a copy of its va_list. */
typedef struct {
    const LibraryCall *call;
    uint64_t next;
    va_list *list;
} Cursor;

/* A conversion, after its '%'. */
typedef struct {
    uint64_t position;                 /* from "N$", or 0 */
    bool width_given, precision_given; /* by an argument; in scanf, the first means that nothing is stored */
    uint64_t width, precision;
    int longs, shorts;
    bool long_double, allocates;
    char letter;
} Conversion;

static uint64_t read_number(const char **at)
{
    uint64_t number = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        number = number * 10 + (uint64_t)(**at - '0');
    return number;
}

static bool skip(const char **at, char c)
{
    bool found = **at == c;
    *at += found;
    return found;
}

/* Returns what follows it. */
static const char *read_conversion(const char *at, Conversion *conversion, bool scans)
{
    const char *start = at;
    *conversion = (Conversion){.position = read_number(&at), .precision = UINT64_MAX};
    if (!skip(&at, '$')) {
        conversion->position = 0;
        at = start;
    }
    at += strspn(at, "-+ #0'I");
    conversion->width_given = skip(&at, '*');
    conversion->width = read_number(&at);
    skip(&at, '$');
    if (skip(&at, '.') && !(conversion->precision_given = skip(&at, '*')))
        conversion->precision = read_number(&at);
    conversion->allocates = scans && skip(&at, 'm');
    for (; *at && strchr("hlLqjzZt", *at); at++) {
        conversion->shorts += *at == 'h';
        conversion->longs += *at != 'h';
        conversion->long_double |= *at == 'L';
    }
    conversion->letter = *at;
    if (scans && *at == '[') {
        at += 1 + (at[1] == '^');
        at = strchrnul(at + (*at == ']'), ']');
    }
    return *at ? at + 1 : at;
}

static bool is_real(const Conversion *conversion)
{
    return conversion->letter && strchr("aAeEfFgG", conversion->letter);
}

static uint64_t next_word(Cursor *cursor, uint64_t position)
{
    if (cursor->list)
        return position ? 0 : va_arg(*cursor->list, uint64_t);
    return call_argument(cursor->call,
                         position ? (uint64_t)cursor->call->row->format + position : cursor->next++);
}

static void skip_real(Cursor *cursor, const Conversion *conversion)
{
    if (!cursor->list || conversion->position)
        cursor->next++;
    else if (conversion->long_double)
        (void)va_arg(*cursor->list, long double); /* NOLINT(bugprone-branch-clone) */
    else
        (void)va_arg(*cursor->list, double);
}

static uint64_t number_size(const Conversion *conversion)
{
    if (is_real(conversion))
        return conversion->long_double ? sizeof(long double)
               : conversion->longs     ? sizeof(double)
                                       : sizeof(float);
    if (conversion->longs || conversion->letter == 'p')
        return sizeof(long);
    return sizeof(int) >> (conversion->shorts < 2 ? conversion->shorts : 2);
}

/* False where the arguments cannot be followed any further. */
static bool print_one(Cursor *cursor, Conversion *conversion)
{
    if (conversion->position && (conversion->width_given || conversion->precision_given))
        return false;
    if (conversion->width_given)
        next_word(cursor, 0);
    if (conversion->precision_given)
        conversion->precision = (uint64_t)(int)next_word(cursor, 0);
    if (is_real(conversion)) {
        skip_real(cursor, conversion);
        return true;
    }
    if (!conversion->letter || !strchr("diouxXcCsSpn", conversion->letter))
        return conversion->letter == '%' || conversion->letter == 'm';
    uintptr_t word = next_word(cursor, conversion->position);
    if (conversion->letter == 's' && !conversion->longs)
        library_touch(cursor->call->reader, word, library_string_size(word, conversion->precision));
    if (conversion->letter == 'n')
        library_touch(cursor->call->writer, word, number_size(conversion));
    return true;
}

/* Returns the format, which the call reads. */
static const char *read_format(const LibraryCall *call)
{
    uintptr_t format = call_argument(call, (uint64_t)call->row->format);
    library_touch(call->reader, format, library_string_size(format, UINT64_MAX));
    return format ? (const char *)format : "";
}

void format_print(const LibraryCall *call)
{
    Cursor cursor = {call, (uint64_t)call->row->format + 1, NULL};
    va_list copy;
    if (call->row->flags & LIBC_VA_LIST) {
        va_list *given = (va_list *)call_argument(call, cursor.next);
        if (!given)
            return;
        va_copy(copy, *given);
        cursor.list = &copy;
    }
    Conversion conversion;
    for (const char *at = read_format(call); (at = strchr(at, '%'));) {
        at = read_conversion(at + 1, &conversion, false);
        if (!print_one(&cursor, &conversion))
            break;
    }
    if (cursor.list)
        va_end(copy);
}

static uint64_t scanned_size(const Conversion *conversion, uintptr_t target)
{
    if (conversion->allocates)
        return sizeof(void *);
    if (conversion->letter == 'c')
        return conversion->width ? conversion->width : 1;
    if (conversion->letter == 's' || conversion->letter == '[')
        return library_string_size(target, UINT64_MAX);
    return number_size(conversion);
}

/* The call has used its va_list up, so the targets of a v form are not known. */
void format_scan(const LibraryCall *call)
{
    Cursor cursor = {call, (uint64_t)call->row->format + 1, NULL};
    const char *at = read_format(call);
    int stored = (int)call->result;
    while (!(call->row->flags & LIBC_VA_LIST) && (at = strchr(at, '%'))) {
        Conversion conversion;
        at = read_conversion(at + 1, &conversion, true);
        if (conversion.letter == '%' || conversion.width_given)
            continue;
        if (conversion.letter != 'n' ? stored-- <= 0 : stored < 0)
            break;
        uintptr_t target = next_word(&cursor, conversion.position);
        library_touch(call->writer, target, scanned_size(&conversion, target));
    }
}
