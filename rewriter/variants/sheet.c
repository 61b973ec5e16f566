#include "variants/sheet.h"

#include "base/table.h"
#include "base/each.h"

#include <math.h>
#include <stdbool.h>

typedef struct {
    const char *text;
    bool number;
} Field;

typedef struct {
    bool used, numbers;
} Column;

struct Sheet {
    Arena *arena;
    GPtrArray *rows; /* GPtrArray of Field */
    GPtrArray *row;  /* being filled */
    guint columns;
};

Sheet *sheet_new(Arena *arena)
{
    Sheet *sheet = ARENA_NEW(arena, Sheet);
    *sheet = (Sheet){arena, arena_list(arena), arena_list(arena), 0};
    return sheet;
}

static void add_field(Sheet *sheet, const char *text, bool number)
{
    Field *field = ARENA_NEW(sheet->arena, Field);
    *field = (Field){arena_keep(sheet->arena, g_utf8_make_valid(text, -1), g_free), number};
    g_ptr_array_add(sheet->row, field);
    sheet->columns = MAX(sheet->columns, sheet->row->len);
}

void sheet_text(Sheet *sheet, const char *text)
{
    add_field(sheet, text ? text : "", false);
}

void sheet_number(Sheet *sheet, const char *format, double number)
{
    add_field(sheet, isnan(number) ? "" : arena_printf(sheet->arena, format, number), true);
}

void sheet_headings(Sheet *sheet, const char *headings)
{
    g_auto(GStrv) words = g_strsplit(headings, ",", -1);
    for (char **word = words; *word; word++)
        sheet_text(sheet, *word);
}

void sheet_end_row(Sheet *sheet)
{
    g_ptr_array_add(sheet->rows, sheet->row);
    sheet->row = arena_list(sheet->arena);
}

static Column *measure_columns(const Sheet *sheet)
{
    Column *columns = ARENA_ARRAY(sheet->arena, Column, sheet->columns);
    EACH (const GPtrArray, row, sheet->rows)
        for (guint i = 0; i < row->len; i++) {
            const Field *field = row->pdata[i];
            columns[i].used |= *field->text && row != sheet->rows->pdata[0];
            columns[i].numbers |= field->number;
        }
    return columns;
}

const char *sheet_as_text(const Sheet *sheet)
{
    const Column *columns = measure_columns(sheet);
    GString *alignment = arena_text(sheet->arena), *text = arena_text(sheet->arena);
    for (guint i = 0; i < sheet->columns; i++)
        if (columns[i].used)
            g_string_append_c(alignment, columns[i].numbers ? 'r' : 'l');
    Table *table = table_new(sheet->arena, alignment->str);
    EACH (const GPtrArray, row, sheet->rows)
        for (guint i = 0; i < sheet->columns; i++)
            if (columns[i].used)
                table_cell(table, "%s", i < row->len ? ((const Field *)row->pdata[i])->text : "");
    table_write(table, "", text);
    return text->str;
}

static void append_csv(GString *text, const Field *field)
{
    g_autoptr(GString) cell = g_string_new(field->text);
    if (!field->number && *cell->str && strchr("=+-@\t\r", *cell->str))
        g_string_prepend_c(cell, '\'');
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(text, strpbrk(cell->str, ",\"\r\n") ? "\"%s\"" : "%s", cell->str);
}

const char *sheet_as_csv(const Sheet *sheet)
{
    GString *text = g_string_new(NULL);
    EACH (const GPtrArray, row, sheet->rows)
        for (guint i = 0; i < sheet->columns; i++) {
            if (i < row->len)
                append_csv(text, row->pdata[i]);
            g_string_append_c(text, i + 1 < sheet->columns ? ',' : '\n');
        }
    return arena_keep(sheet->arena, g_string_free(text, FALSE), g_free);
}
