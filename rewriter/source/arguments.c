/* A macro in a template's arguments chooses the instance, and another value gives one that nobody has seen.
 * The instance's symbol holds the numbers, so each argument of the unit with such a value counts. */
#include "source/preprocessed.h"

typedef struct {
    Home *home;
    const char *symbol;
} Search;

static bool reads_parameter(const Home *home)
{
    g_autoptr(GArray) mentions = cursor_descendants(home->candidate->body, CXCursor_DeclRefExpr);
    for (guint i = 0; i < mentions->len; i++)
        if (clang_getCursorReferenced(CURSOR_AT(mentions, i)).kind == CXCursor_NonTypeTemplateParameter)
            return true;
    return false;
}

static bool stands_as_argument(Parsed *parsed, CXCursor cursor, CXCursor parent)
{
    CXFile handle;
    location_offset(cursor_start(cursor), &handle);
    View *view = handle ? parsed_view(parsed, handle) : NULL;
    if (!view || parent.kind == CXCursor_NonTypeTemplateParameter)
        return view != NULL;
    view_load(view);
    Span span = view_span(view, cursor);
    const Word *before = view_code_before(view, span.begin), *after = view_code(view, span.end);
    bool closes = *after->public.text == '>';
    if (word_is(before, "<"))
        return parent.kind != CXCursor_BinaryOperator && (closes || word_is(after, ","));
    return word_is(before, ",") && (closes || (word_is(after, ",") && parent.kind != CXCursor_CallExpr));
}

static bool is_in_symbol(const char *symbol, gint64 value)
{
    g_autofree char *pattern =
        g_strdup_printf("L([a-z]|N?\\d\\w+?)%s%" G_GINT64_FORMAT "E", value < 0 ? "n" : "", ABS(value));
    return g_regex_match_simple(pattern, symbol, G_REGEX_RAW, 0);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const Search *search = data;
    Home *home = search->home;
    if (clang_isPreprocessing(cursor.kind) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if (!clang_isExpression(cursor.kind) || !stands_as_argument(home->parsed, cursor, parent))
        return CXChildVisit_Recurse;
    const Formula *formula = constant_formula(home->parsed, cursor);
    if (formula_has_macro(formula) && is_in_symbol(search->symbol, formula->value)) {
        MacroUse *use = ARENA_NEW(home->parsed->sources->arena, MacroUse);
        *use = (MacroUse){.kind = USE_CHOICE, .formula = formula, .span = home->span};
        g_ptr_array_add(home->uses, use);
    }
    return formula ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

void arguments_add_uses(Home *home, const Function *function)
{
    if (reads_parameter(home))
        clang_visitChildren(clang_getTranslationUnitCursor(home->parsed->tree), visit,
                            &(Search){home, function->symbol});
}
