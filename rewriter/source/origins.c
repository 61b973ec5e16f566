/* Traces the constants of GCC's code back to the constant expressions of the text.
 *
 * GCC folds before the plugin sees anything: `j < W` becomes `j <= 15`, and `p[i * W]` a product with 128. So
 * an expression claims the constants that it can explain, in the narrowest text around it that has any. Where
 * two claims on one constant differ, both fail. What is not traced counts as folded away. */
#include "source/preprocessed.h"

typedef enum { ROLE_ALONE, ROLE_FACTOR, ROLE_ADDEND, ROLE_COMPARED, ROLE_MODULUS, ROLE_DIVISOR } Role;

/* A greatest constant expression, with or without macros. */
typedef struct {
    MacroUse use;
    Role role;
    GArray *rings;    /* Span: the expressions around it, the narrowest first */
    guint ring;       /* the one in which it found its constants */
    bool is_compared; /* its sum is, so GCC may have moved it by one */
    int argument;     /* its position in a call, from 1 for the last; else 0 */
    bool is_lost;
} Claim;

/* A constant of the code. */
typedef struct {
    size_t offset;
    const Operand *operand;
    gint64 value;
    Role role;
    bool is_extreme; /* it is an operand of a minimum or maximum, which is both compared and chosen */
    const char *code;
    int argument;
    GPtrArray *claims;
    size_t width; /* of the text in which they claim it */
} Constant;

typedef struct {
    Home *home;
    Arena *arena, *scratch;
    GArray *path; /* CXCursor: from the body to the cursor at hand */
    GPtrArray *claims, *constants;
    GHashTable *types; /* the names of the declarations whose types have been looked at */
    Span measured;     /* of the expression that takes the sizes at hand as numbers; else empty */
    bool has_alternatives;
} Tracer;

/* ---- The text ---- */

static bool is_transparent(CXCursor cursor)
{
    return cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_UnexposedExpr ||
           cursor.kind == CXCursor_CStyleCastExpr || cursor.kind == CXCursor_CXXStaticCastExpr ||
           cursor.kind == CXCursor_CXXFunctionalCastExpr;
}

/* The index in the path of the operation that takes the expression at `index` as an operand. */
static guint user_of(const Tracer *tracer, guint index)
{
    while (index > 1 && is_transparent(CURSOR_AT(tracer->path, index - 1)))
        index--;
    return index - (index > 0);
}

static const char *sign_of(CXCursor cursor)
{
    if (cursor.kind != CXCursor_BinaryOperator && cursor.kind != CXCursor_CompoundAssignOperator)
        return "";
    return clang_text(clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor)));
}

static Role role_in(CXCursor user)
{
    static const char *const comparisons[] = {"<", "<=", ">", ">=", "==", "!=", NULL};
    const char *sign = sign_of(user);
    if (user.kind == CXCursor_ArraySubscriptExpr || *sign == '+' || *sign == '-')
        return ROLE_ADDEND;
    if (*sign == '%' || *sign == '/')
        return *sign == '%' ? ROLE_MODULUS : ROLE_DIVISOR;
    return *sign == '*' ? ROLE_FACTOR : g_strv_contains(comparisons, sign) ? ROLE_COMPARED : ROLE_ALONE;
}

static bool is_first_operand(const Tracer *tracer, guint user)
{
    g_autoptr(GArray) children = cursor_children(CURSOR_AT(tracer->path, user));
    return clang_equalRanges(clang_getCursorExtent(CURSOR_AT(children, 0)),
                             clang_getCursorExtent(CURSOR_AT(tracer->path, user + 1)));
}

static bool chooses(const Tracer *tracer, guint user)
{
    CXCursor cursor = CURSOR_AT(tracer->path, user);
    if (g_str_equal(sign_of(cursor), "&&") || g_str_equal(sign_of(cursor), "||"))
        return true;
    return (cursor.kind == CXCursor_IfStmt || cursor.kind == CXCursor_SwitchStmt ||
            cursor.kind == CXCursor_ConditionalOperator) &&
           is_first_operand(tracer, user);
}

static UseKind kind_of(const Tracer *tracer, guint user)
{
    if (chooses(tracer, user))
        return USE_CHOICE;
    for (guint i = user; i > 0 && clang_isExpression(CURSOR_AT(tracer->path, i).kind); i--) {
        CXCursor cursor = CURSOR_AT(tracer->path, i);
        if (cursor.kind == CXCursor_ArraySubscriptExpr ||
            clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_Pointer ||
            (cursor.kind == CXCursor_CallExpr && g_str_has_prefix(cursor_name(cursor), "operator")))
            return USE_ADDRESS;
    }
    return role_in(CURSOR_AT(tracer->path, user)) == ROLE_COMPARED ? USE_TEST : USE_VALUE;
}

/* GCC places a test or a result at the start of its statement, and a first value at its variable. */
static void add_rings(const Tracer *tracer, guint user, Claim *claim)
{
    const View *view = tracer->home->view;
    Span span = view_span(view, CURSOR_AT(tracer->path, user + 1));
    for (guint i = user + 1; i-- > 0;) {
        CXCursor cursor = CURSOR_AT(tracer->path, i);
        Span around = view_span(view, cursor);
        bool is_statement = clang_isStatement(cursor.kind);
        if (!is_statement)
            span = around;
        else if (cursor.kind == CXCursor_ReturnStmt ||
                 (cursor.kind != CXCursor_CompoundStmt && is_first_operand(tracer, i)))
            span.begin = MIN(span.begin, around.begin);
        g_array_append_val(claim->rings, span);
        if (claim->use.kind == USE_CHOICE && cursor.kind != CXCursor_CompoundStmt && around.begin != NOWHERE)
            claim->use.choice = around;
        if (is_statement || clang_isDeclaration(cursor.kind))
            break;
    }
    claim->use.span = span;
}

static const char *truth_of(const Tracer *tracer, CXCursor cursor, const Formula *formula)
{
    const View *view = tracer->home->view;
    Span span = view_span(view, cursor);
    GString *text = arena_text(tracer->arena);
    g_autoptr(GPtrArray) macros = g_ptr_array_new();
    formula_add_macros(formula, macros);
    for (const Word *word = view_word(view, span.begin); word->public.span.begin < span.end; word++) {
        bool is_plain = !g_ascii_isalpha(*word->public.text) && !strpbrk(word->public.text, "_.#");
        EACH (const Macro, macro, macros)
            is_plain |= macro->is_plain && word_is(word, macro->name);
        if (!is_plain)
            return NULL;
        g_string_append_printf(text, "%s%s",
                               text->len && word[-1].public.span.end < word->public.span.begin ? " " : "",
                               word->public.text);
    }
    bool is_name = formula->macro && g_str_equal(formula->macro->text, text->str);
    return text->len ? arena_printf(tracer->arena, is_name ? "%s%s" : "%s(%s)", formula->value ? "" : "!",
                                    text->str)
                     : NULL;
}

/* GCC joins the constants of `i * W * 3` and `i + R - 1`, so the inner one takes in the outer. */
static void join_outer(Tracer *tracer, guint user, Claim *claim)
{
    const Formula *zero = formula_new(tracer->arena, 0, NULL, NULL, 0), *formula = claim->use.formula;
    if (*sign_of(CURSOR_AT(tracer->path, user)) == '-' && !is_first_operand(tracer, user))
        formula = formula_new(tracer->arena, '-', zero, formula, -formula->value);
    for (guint outer; (outer = user_of(tracer, user)) > 0; user = outer) {
        CXCursor cursor = CURSOR_AT(tracer->path, outer);
        if (cursor.kind != CXCursor_BinaryOperator || role_in(cursor) != claim->role ||
            !is_first_operand(tracer, outer))
            break;
        g_autoptr(GArray) operands = cursor_children(cursor);
        const Formula *other = constant_formula(tracer->home->parsed, CURSOR_AT(operands, 1));
        char sign = *sign_of(cursor);
        gint64 value;
        if (!other || (sign == '*'   ? __builtin_mul_overflow(formula->value, other->value, &value)
                       : sign == '+' ? __builtin_add_overflow(formula->value, other->value, &value)
                                     : __builtin_sub_overflow(formula->value, other->value, &value)))
            break;
        formula = formula_new(tracer->arena, sign, formula, other, value);
    }
    claim->use.formula = formula;
    claim->is_compared = claim->role == ROLE_ADDEND &&
                         CURSOR_AT(tracer->path, user).kind == CXCursor_BinaryOperator &&
                         role_in(CURSOR_AT(tracer->path, user_of(tracer, user))) == ROLE_COMPARED;
}

/* Whether join_outer has taken it in. */
static bool is_joined(const Tracer *tracer, guint user, Role role)
{
    CXCursor cursor = CURSOR_AT(tracer->path, user);
    if (cursor.kind != CXCursor_BinaryOperator || is_first_operand(tracer, user))
        return false;
    do {
        g_autoptr(GArray) children = cursor_children(cursor);
        if (!children->len)
            return false;
        cursor = CURSOR_AT(children, is_transparent(cursor) ? children->len - 1 : 0);
    } while (is_transparent(cursor));
    if (cursor.kind != CXCursor_BinaryOperator || role_in(cursor) != role)
        return false;
    g_autoptr(GArray) operands = cursor_children(cursor);
    return constant_formula(tracer->home->parsed, CURSOR_AT(operands, 0)) ||
           constant_formula(tracer->home->parsed, CURSOR_AT(operands, 1));
}

/* A name for true, false or a first state is no size, unless it is optional. */
static bool is_only_flag(const Claim *claim)
{
    const Macro *macro = claim->use.formula->macro;
    return macro && !macro->is_optional && ABS(macro->value) <= 1 && claim->role != ROLE_ADDEND &&
           claim->role != ROLE_FACTOR && (claim->use.kind == USE_VALUE || claim->use.kind == USE_TEST);
}

/* Counted from the end, since GCC puts `this` in front. */
static int position_in_call(const Tracer *tracer, guint user)
{
    CXCursor call = CURSOR_AT(tracer->path, user);
    CXSourceRange own = clang_getCursorExtent(CURSOR_AT(tracer->path, user + 1));
    int count = call.kind == CXCursor_CallExpr ? clang_Cursor_getNumArguments(call) : 0;
    for (int i = 0; i < count; i++)
        if (clang_equalRanges(clang_getCursorExtent(clang_Cursor_getArgument(call, (unsigned)i)), own))
            return count - i;
    return 0;
}

/* For the cursor at hand. */
static Claim *claim_new(Tracer *tracer, const Formula *formula)
{
    guint user = user_of(tracer, tracer->path->len - 1);
    Claim *claim = ARENA_NEW(tracer->arena, Claim);
    claim->use = (MacroUse){.kind = kind_of(tracer, user), .formula = formula};
    claim->role = role_in(CURSOR_AT(tracer->path, user));
    claim->rings =
        arena_keep(tracer->scratch, g_array_new(FALSE, FALSE, sizeof(Span)), (GDestroyNotify)g_array_unref);
    add_rings(tracer, user, claim);
    return claim;
}

static void add_claim(Tracer *tracer, CXCursor cursor, const Formula *formula)
{
    guint user = user_of(tracer, tracer->path->len - 1);
    Claim *claim = claim_new(tracer, formula);
    if (is_only_flag(claim))
        claim->use.formula = formula_new(tracer->arena, 0, NULL, NULL, formula->value);
    if (claim->role == ROLE_FACTOR || claim->role == ROLE_ADDEND) {
        if (is_joined(tracer, user, claim->role))
            return;
        join_outer(tracer, user, claim);
    }
    if (claim->use.kind == USE_CHOICE && CURSOR_AT(tracer->path, user).kind != CXCursor_SwitchStmt)
        claim->use.truth = truth_of(tracer, cursor, formula);
    claim->argument = position_in_call(tracer, user);
    g_ptr_array_add(tracer->claims, claim);
}

/* Only the outermost length of an array variable is traced. */
static void add_type(Tracer *tracer, CXCursor declaration)
{
    bool is_variable = declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl;
    enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(declaration)).kind;
    bool is_number = tracer->measured.end > 0, is_typedef = declaration.kind == CXCursor_TypedefDecl;
    if ((!is_variable && !is_typedef && declaration.kind != CXCursor_FieldDecl) ||
        (!g_hash_table_add(tracer->types, (char *)clang_text(clang_getCursorUSR(declaration))) && !is_number))
        return;
    const GPtrArray *lengths = constant_dimensions(tracer->home->parsed, declaration);
    for (guint i = is_variable && kind == CXType_ConstantArray; i < lengths->len; i++) {
        MacroUse *use = ARENA_NEW(tracer->arena, MacroUse);
        *use = (MacroUse){.kind = USE_TYPE, .formula = lengths->pdata[i], .span = tracer->home->span};
        if (!formula_has_macro(use->formula))
            continue;
        g_ptr_array_add(tracer->home->uses, use);
        if (is_number) {
            MacroUse *number = ARENA_NEW(tracer->arena, MacroUse);
            *number = (MacroUse){.kind = USE_ADDRESS, .formula = use->formula, .span = tracer->measured};
            g_ptr_array_add(tracer->home->uses, number);
        }
    }
}

static enum CXVisitorResult add_member(CXCursor member, CXClientData tracer)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(member));
    while (type.kind == CXType_ConstantArray)
        type = clang_getArrayElementType(type);
    add_type(tracer, member);
    clang_Type_visitFields(type, add_member, tracer);
    return CXVisit_Continue;
}

/* What `sizeof` measures has all the lengths of its members in it. */
static enum CXChildVisitResult add_measured(CXCursor cursor, CXCursor parent, CXClientData tracer)
{
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
        cursor.kind == CXCursor_TypeRef)
        add_type(tracer, clang_getCursorReferenced(cursor));
    if (parent.kind == CXCursor_UnaryExpr)
        clang_Type_visitFields(clang_getCanonicalType(clang_getCursorType(cursor)), add_member, tracer);
    return CXChildVisit_Recurse;
}

/* Whether the cursor at hand goes into an argument of the library, other than by a subscript. */
static bool goes_to_library(const Tracer *tracer)
{
    for (guint i = tracer->path->len - 1; i-- > 0;) {
        CXCursor outer = CURSOR_AT(tracer->path, i);
        if (!clang_isExpression(outer.kind) || outer.kind == CXCursor_ArraySubscriptExpr)
            break;
        if (outer.kind == CXCursor_CallExpr && cursor_is_system(clang_getCursorReferenced(outer)))
            return true;
    }
    return false;
}

/* The size of a row is a number that no formula shows. It counts where it goes, unless the library gets it.
 */
static void add_sizes(Tracer *tracer, CXCursor constant, const Formula *formula)
{
    guint top = tracer->path->len - 1;
    bool counts = !formula_has_macro(formula) && !goes_to_library(tracer);
    while (top > 0 && CURSOR_AT(tracer->path, top - 1).kind != CXCursor_ArraySubscriptExpr &&
           (clang_isExpression(CURSOR_AT(tracer->path, top - 1).kind) ||
            CURSOR_AT(tracer->path, top - 1).kind == CXCursor_VarDecl))
        top--;
    while (top > 0 && clang_isExpression(CURSOR_AT(tracer->path, top - 1).kind))
        top--;
    tracer->measured = counts ? view_span(tracer->home->view, CURSOR_AT(tracer->path, top)) : (Span){0, 0};
    clang_visitChildren(constant, add_measured, tracer);
    tracer->measured = (Span){0, 0};
}

/* GCC makes a direct call of one through a constant pointer. */
static bool holds_functions(CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_ConstantArray)
        return holds_functions(clang_getArrayElementType(type));
    return clang_getPointeeType(type).kind == CXType_FunctionProto;
}

/* No formula follows an #if, so such a use is never traced. A member or a callee counts wherever it stands.
 */
static void add_chosen(Tracer *tracer, CXCursor cursor, bool is_constant)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    if (is_constant || (cursor.kind == CXCursor_DeclRefExpr && holds_functions(clang_getCursorType(cursor))))
        chosen_add_constant(tracer->home->parsed, cursor, !goes_to_library(tracer), settings);
    else if (cursor.kind == CXCursor_MemberRefExpr)
        chosen_add_member(tracer->home->parsed, clang_getCursorReferenced(cursor), settings);
    if (!settings->len)
        return;
    Claim *claim = claim_new(tracer, NULL);
    if (!is_constant)
        claim->use = (MacroUse){.kind = USE_CHOICE, .span = claim->use.span};
    claim->use.settings =
        arena_keep(tracer->arena, g_steal_pointer(&settings), (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(tracer->home->uses, &claim->use);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Tracer *tracer = data;
    /* A lambda is a function of its own, and the lengths in a declaration are no code. */
    bool is_length = parent.kind == CXCursor_VarDecl &&
                     !clang_equalRanges(clang_getCursorExtent(cursor),
                                        clang_getCursorExtent(clang_Cursor_getVarDeclInitializer(parent)));
    if (cursor.kind == CXCursor_LambdaExpr || is_length ||
        (clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_VarDecl))
        return CXChildVisit_Continue;
    g_array_append_val(tracer->path, cursor);
    const Formula *formula = constant_formula(tracer->home->parsed, cursor);
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr)
        add_type(tracer, clang_getCursorReferenced(cursor));
    if (formula)
        add_sizes(tracer, cursor, formula);
    if (tracer->has_alternatives)
        add_chosen(tracer, cursor, formula != NULL);
    /* libclang also evaluates what has effects, such as `f(), 0`. */
    if (formula && cursor.kind != CXCursor_StmtExpr && !g_str_equal(sign_of(cursor), ",") &&
        !g_str_equal(sign_of(cursor), "="))
        add_claim(tracer, cursor, formula);
    else
        clang_visitChildren(cursor, visit, tracer);
    g_array_set_size(tracer->path, tracer->path->len - 1);
    return CXChildVisit_Continue;
}

/* ---- The code ---- */

static Role role_of_code(const char *code)
{
    static const char *const sums[] = {"plus_expr", "minus_expr", "pointer_plus_expr", NULL};
    static const char *const comparisons[] = {"lt_expr", "le_expr",  "gt_expr",  "ge_expr", "eq_expr",
                                              "ne_expr", "min_expr", "max_expr", NULL};
    if (!code)
        return ROLE_ALONE;
    if (g_str_equal(code, "trunc_mod_expr") || g_str_equal(code, "trunc_div_expr"))
        return g_str_equal(code, "trunc_mod_expr") ? ROLE_MODULUS : ROLE_DIVISOR;
    return g_str_equal(code, "mult_expr")       ? ROLE_FACTOR
           : g_strv_contains(sums, code)        ? ROLE_ADDEND
           : g_strv_contains(comparisons, code) ? ROLE_COMPARED
                                                : ROLE_ALONE;
}

static void add_constant(Tracer *tracer, const Stmt *stmt, const Operand *operand, Role role)
{
    for (int i = 0; operand && operand->reference && i < operand->reference->step_count; i++)
        add_constant(tracer, stmt, operand->reference->steps[i].index, ROLE_ADDEND);
    if (!operand || operand->kind != OPERAND_INTEGER)
        return;
    Constant *constant = ARENA_NEW(tracer->scratch, Constant);
    bool is_argument = stmt->kind == STMT_CALL && role == ROLE_ALONE;
    bool wraps = (role == ROLE_FACTOR || role == ROLE_ADDEND) && operand->type.bits == 32;
    *constant = (Constant){home_offset(tracer->home, stmt->place),
                           operand,
                           wraps ? (gint32)operand->integer : operand->integer,
                           role,
                           role == ROLE_COMPARED && *stmt->code == 'm',
                           stmt->code ? stmt->code : "",
                           is_argument ? (int)(stmt->operands + stmt->operand_count - operand) : 0,
                           arena_list(tracer->scratch),
                           NOWHERE};
    g_ptr_array_add(tracer->constants, constant);
}

/* ---- Matching ---- */

/* GCC makes a mask or a shift of such a divisor. The formula then stands for the divisor. */
static bool is_power_of_two(const Claim *claim, const Constant *constant)
{
    gint64 own = claim->use.formula->value, value = constant->value;
    if (claim->role == ROLE_MODULUS)
        return g_str_equal(constant->code, "bit_and_expr") && own > 1 && value == own - 1;
    return claim->role == ROLE_DIVISOR && g_str_equal(constant->code, "rshift_expr") && value > 0 &&
           value < 62 && own == G_GINT64_CONSTANT(1) << value;
}

/* The constant as a formula, where the claim can explain it. */
static const Formula *explain(Arena *arena, const Claim *claim, const Constant *constant)
{
    const Formula *formula = claim->use.formula;
    gint64 own = formula->value, value = constant->value;
    if (claim->argument && constant->argument && claim->argument != constant->argument)
        return NULL;
    if (is_power_of_two(claim, constant))
        return formula;
    if (claim->role != constant->role && !(constant->is_extreme && claim->role == ROLE_ALONE))
        return NULL;
    bool is_near =
        claim->role == ROLE_COMPARED || (claim->is_compared && g_str_equal(constant->code, "plus_expr"));
    if (is_near && own != value && (guint64)value - (guint64)own + 1 <= 2)
        return formula_new(arena, '+', formula, formula_new(arena, 0, NULL, NULL, value - own), value);
    if (is_near || (claim->role != ROLE_FACTOR && claim->role != ROLE_ADDEND))
        return own == value ? formula : NULL;
    /* These leave no operation behind, and would explain any other. */
    if (own == 0 || (claim->role == ROLE_FACTOR && ABS(own) == 1) || value == G_MININT64 || value % own)
        return NULL;
    return own == value
               ? formula
               : formula_new(arena, '*', formula, formula_new(arena, 0, NULL, NULL, value / own), value);
}

/* Where one constant is the claim's very value, its multiples there are sizes of elements. */
static bool claim_in(Tracer *tracer, Claim *claim, Span ring, bool exactly)
{
    bool found = false;
    size_t width = 2 * (ring.end - ring.begin) + !exactly;
    EACH (Constant, constant, tracer->constants) {
        if (!span_holds(ring, constant->offset) || constant->width < width ||
            (exactly && ABS(constant->value) != ABS(claim->use.formula->value)) ||
            !explain(tracer->scratch, claim, constant))
            continue;
        constant->width = width;
        g_ptr_array_add(constant->claims, claim);
        found = true;
    }
    return found;
}

static size_t next_width(const Claim *claim)
{
    Span ring = g_array_index(claim->rings, Span, claim->ring / 2);
    return 2 * (ring.end - ring.begin) + claim->ring % 2;
}

static int by_width(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return (next_width(a) > next_width(b)) - (next_width(a) < next_width(b));
}

/* Narrower claims come first, and keep what they take. */
static void stake_claims(Tracer *tracer)
{
    g_autoptr(GSequence) pending = g_sequence_new(NULL);
    EACH (Claim, claim, tracer->claims)
        if (claim->use.kind != USE_CHOICE)
            g_sequence_insert_sorted(pending, claim, by_width, NULL);
    while (!g_sequence_is_empty(pending)) {
        GSequenceIter *first = g_sequence_get_begin_iter(pending);
        Claim *claim = g_sequence_get(first);
        g_sequence_remove(first);
        claim->use.is_traced =
            claim_in(tracer, claim, g_array_index(claim->rings, Span, claim->ring / 2), claim->ring % 2 == 0);
        if (!claim->use.is_traced && ++claim->ring < 2 * claim->rings->len)
            g_sequence_insert_sorted(pending, claim, by_width, NULL);
    }
}

static void settle(Tracer *tracer, const Constant *constant)
{
    const Formula *agreed = NULL;
    bool agrees = true;
    EACH (Claim, claim, constant->claims) {
        const Formula *formula = explain(tracer->arena, claim, constant);
        agrees = agrees && formula_is_exact(formula) && (!agreed || formula_equal(agreed, formula));
        agreed = formula;
    }
    EACH (Claim, claim, constant->claims)
        claim->is_lost |= !agrees;
    if (agrees && formula_has_macro(agreed))
        g_hash_table_insert(tracer->home->formulas, (void *)constant->operand, (Formula *)agreed);
}

static bool names_macro(const Tracer *tracer)
{
    EACH (Claim, claim, tracer->claims)
        if (formula_has_macro(claim->use.formula))
            return true;
    return false;
}

static Home *traced_home(Sources *sources, const Function *function)
{
    Home *home = home_of(sources, function);
    if (!home)
        return NULL;
    home->uses = arena_list(sources->arena);
    home->formulas = arena_table(sources->arena);
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    Tracer tracer = {home,
                     sources->arena,
                     scratch,
                     path,
                     arena_list(scratch),
                     arena_list(scratch),
                     arena_table(scratch),
                     {0, 0},
                     source_has_alternatives(sources, function)};
    g_array_append_val(path, home->candidate->body);
    if (tracer.has_alternatives || macro_has_numbers(home->parsed))
        clang_visitChildren(home->candidate->body, visit, &tracer);
    if (function->unit->cxx && macro_has_numbers(home->parsed))
        arguments_add_uses(home, function);
    if (!names_macro(&tracer))
        return home;
    EACH (Stmt, stmt, function->stmts) {
        for (int i = 0; i < stmt->operand_count; i++)
            add_constant(&tracer, stmt, &stmt->operands[i], role_of_code(stmt->code));
        add_constant(&tracer, stmt, stmt->result, ROLE_ALONE);
    }
    stake_claims(&tracer);
    EACH (Constant, constant, tracer.constants)
        settle(&tracer, constant);
    EACH (Claim, claim, tracer.claims) {
        claim->use.is_traced &= !claim->is_lost;
        if (formula_has_macro(claim->use.formula))
            g_ptr_array_add(home->uses, &claim->use);
    }
    return home;
}

/* What outlives the function's syntax tree. Both are NULL where it has no text of the user's. */
typedef struct {
    GPtrArray *uses;
    GHashTable *formulas;
} Trace;

static const Trace *trace_of(Sources *sources, const Function *function)
{
    Trace *trace = g_hash_table_lookup(sources->traces, function);
    if (trace)
        return trace;
    const Home *home = traced_home(sources, function);
    trace = ARENA_NEW(sources->arena, Trace);
    if (home)
        *trace = (Trace){home->uses, home->formulas};
    g_hash_table_insert(sources->traces, (void *)function, trace);
    return trace;
}

const Formula *source_formula(Sources *sources, const Function *function, const Operand *constant)
{
    GHashTable *formulas = trace_of(sources, function)->formulas;
    return formulas ? g_hash_table_lookup(formulas, constant) : NULL;
}

const GPtrArray *source_macro_uses(Sources *sources, const Function *function)
{
    return trace_of(sources, function)->uses;
}

bool source_choice_names(Sources *sources, const Function *function, const MacroUse *use, const char *name)
{
    if (use->choice.begin == use->choice.end)
        return false;
    const Word *word = view_word(home_of(sources, function)->view, use->choice.begin);
    for (; name && word->public.span.begin < use->choice.end; word++)
        if (word_is(word, name))
            return true;
    return false;
}
