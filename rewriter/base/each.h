/* Walking a GPtrArray. */
#ifndef CUTASK_BASE_EACH_H
#define CUTASK_BASE_EACH_H

#include <glib.h>

/* Runs the next statement with `Type *name` set to each element, those added meanwhile included.
 * `array` is evaluated once. The elements must not be NULL. A NULL array counts as empty. */
#define EACH(Type, name, array) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */ \
    for (Type * name, *name##_at = NULL, *name##_all = each_start(array);        \
         (name = each_next((gconstpointer)name##_all, (gpointer)&name##_at));)

/* The array and the position are kept in such pointers, since one `for` declares names of one type only. */
static inline gpointer each_start(const GPtrArray *array)
{
    return (gpointer)array;
}

static inline gpointer each_next(const GPtrArray *array, gpointer position)
{
    guintptr at;
    memcpy(&at, position, sizeof at);
    if (!array || at >= array->len)
        return NULL;
    at++;
    memcpy(position, &at, sizeof at);
    return array->pdata[at - 1];
}

/* Adds an element unless the array has it; tells whether it was new. */
static inline gboolean array_add_once(GPtrArray *array, gconstpointer element)
{
    if (g_ptr_array_find(array, element, NULL))
        return FALSE;
    g_ptr_array_add(array, (gpointer)element);
    return TRUE;
}

#endif
