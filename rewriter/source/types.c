/* Spells types for new declarations. A patch must stay right when the user changes a macro, so a type or a
 * size that a macro gives is never written as the value that it has today. */
#include "source/parsed.h"

#include <math.h>

static bool is_arithmetic(CXType type)
{
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return kind >= CXType_Bool && kind <= CXType_LongDouble;
}

static bool is_array(CXType type)
{
    return clang_getArrayElementType(clang_getCanonicalType(type)).kind != CXType_Invalid;
}

/* NULL unless a name can follow the type's spelling. */
static const char *plain_spelling(CXType type)
{
    const char *text = clang_text(clang_getTypeSpelling(type));
    return *text && !strpbrk(text, "([") && !strstr(text, "<dependent") && !strstr(text, "type-parameter") &&
                   !g_regex_match_simple("\\b(auto|__auto_type|typeof)\\b", text, G_REGEX_RAW, 0)
               ? text
               : NULL;
}

static const char *join(Arena *arena, const char *type, const char *declarator)
{
    return arena_printf(arena, "%s%s%s", type, g_str_has_suffix(type, "*") ? "" : " ", declarator);
}

/* Whether the function has a variable with the name of the type, or of what that points to. */
static bool is_hidden(const Body *body, CXType type)
{
    while (type.kind == CXType_Pointer || type.kind == CXType_ConstantArray)
        type = type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
    const char *name = clang_text(clang_getTypeSpelling(clang_getUnqualifiedType(type)));
    EACH (const Variable, variable, body->public.function->variables)
        if (g_strcmp0(variable->name, name) == 0)
            return true;
    return false;
}

/* ---- Variables ---- */

typedef struct {
    Arena *arena;
    const View *view; /* of the declaration's file; NULL in a system header */
    CXCursor cursor;
    size_t name;
} Declared;

static Declared declared_at(const Body *body, CXCursor cursor)
{
    CXFile handle;
    CXSourceLocation location = clang_getCursorLocation(cursor);
    /* Only the canonical cursor of the `y` in `int x, y` starts at the type. */
    if (clang_getCursorLinkage(cursor) == CXLinkage_NoLinkage && cursor.kind == CXCursor_VarDecl)
        cursor = clang_getCanonicalCursor(cursor);
    Declared declared = {body->arena, NULL, cursor, location_offset(location, &handle)};
    if (handle && !clang_Location_isInSystemHeader(location)) {
        View *view = parsed_view(body->view->parsed, handle);
        view_load(view);
        declared.view = view;
    }
    return declared;
}

/* The macro that is all of the declaration's type, as in `static REAL x`; "" if macros give it in some other
 * way, and NULL if none does. */
static const char *type_macro(const Declared *declared)
{
    static const char *const qualifiers[] = {"static", "const", "register", "extern", "volatile", NULL};
    if (!declared->view)
        return NULL;
    const Word *word = view_code(declared->view, location_offset(cursor_start(declared->cursor), NULL));
    while (g_strv_contains(qualifiers, word->public.text))
        word++;
    const Expansion *call = view_expansion(declared->view, word->public.span.begin);
    if (!call || span_holds(call->span, declared->name))
        return NULL;
    const Word *next = view_code(declared->view, call->span.end);
    bool declarator_follows = next->public.span.begin == declared->name || word_is(next, "*") ||
                              (next->public.is_name && strchr(",=[", *next[1].public.text));
    if (!declarator_follows)
        return NULL;
    /* The macro may hold `const` or `static` too, so only one that expands to a bare type is repeated. */
    CXToken *tokens;
    unsigned count;
    CXTranslationUnit tree = declared->view->parsed->tree;
    clang_tokenize(tree, clang_getCursorExtent(clang_getCursorReferenced(call->cursor)), &tokens, &count);
    bool bare = call->span.end == word->public.span.end;
    for (unsigned i = 1; i < count; i++) {
        const char *text = clang_text(clang_getTokenSpelling(tree, tokens[i]));
        bare &= !g_strv_contains(qualifiers, text) && (g_ascii_isalpha(*text) || *text == '_');
    }
    clang_disposeTokens(tree, tokens, count);
    return bare ? word->public.text : "";
}

/* A type of pointers around a named one. NULL if it is any other. */
static const char *spell(const Declared *declared, CXType type, const char *declarator)
{
    const char *macro = type_macro(declared);
    if (!macro || !plain_spelling(type))
        return plain_spelling(type) ? join(declared->arena, plain_spelling(type), declarator) : NULL;
    bool is_const = clang_isConstQualifiedType(type);
    if (type.kind == CXType_Pointer)
        return spell(declared, clang_getPointeeType(type),
                     arena_printf(declared->arena, "*%s%s", is_const ? "const " : "", declarator));
    return *macro ? arena_printf(declared->arena, "%s%s %s", is_const ? "const " : "", macro, declarator)
                  : NULL;
}

/* An array of fixed size, with its bounds as the declaration writes them. */
static const char *spell_array(const Declared *declared, CXType type, const char *name)
{
    if (!declared->view || view_expansion(declared->view, declared->name))
        return NULL;
    const Word *open = view_code(declared->view, declared->name + 1);
    size_t begin = open->public.span.begin, end = begin;
    for (; type.kind == CXType_ConstantArray; type = clang_getArrayElementType(type)) {
        const Word *close = word_is(open, "[") ? view_find(declared->view, open->public.span.end, "]") : NULL;
        if (!close || close == open + 1)
            return NULL;
        end = close->public.span.end;
        open = view_code(declared->view, end);
    }
    const char *bounds = declared->view->file->public.text + begin;
    return end == begin ? NULL
                        : spell(declared, clang_getUnqualifiedType(type),
                                arena_printf(declared->arena, "%s%.*s", name, (int)(end - begin), bounds));
}

/* What `auto` stands for is printed with names that need not be in scope. */
static bool is_deduced(CXType type)
{
    while (type.kind == CXType_Pointer)
        type = clang_getPointeeType(type);
    return type.kind == CXType_Auto;
}

static const char *spell_variable(const Declared *declared, CXType type, const char *name)
{
    if (is_deduced(type))
        return is_arithmetic(type)
                   ? spell(declared, clang_getUnqualifiedType(clang_getCanonicalType(type)), name)
                   : NULL;
    if (!is_array(type))
        return spell(declared, clang_getUnqualifiedType(type), name);
    if (declared->cursor.kind != CXCursor_ParmDecl)
        return spell_array(declared, type, name);
    CXType element = clang_getArrayElementType(type);
    return element.kind == CXType_Invalid
               ? NULL
               : spell(declared, element, arena_printf(declared->arena, "*%s", name));
}

const char *source_declarator(const Syntax *statement, const Variable *variable, const char *name)
{
    const Body *body = body_of(statement->definition);
    CXCursor cursor = names_declaration(statement, variable);
    if (clang_Cursor_isNull(cursor))
        return NULL;
    Declared declared = declared_at(body, cursor);
    CXType type = clang_getNonReferenceType(clang_getCursorType(cursor));
    const char *text = is_hidden(body, type) ? NULL : spell_variable(&declared, type, name);
    if (text)
        return text;
    /* The value of a comma expression in C has no qualifiers. */
    bool drop_const =
        clang_isConstQualifiedType(clang_getCanonicalType(type)) && !is_array(type) && !body->public.cxx;
    return arena_printf(body->arena, "__typeof__(%s%s) %s", drop_const ? "(void)0, " : "", variable->name,
                        name);
}

typedef struct {
    const View *view;
    Span span;
    CXCursor value;
    bool found;
} Need;

static enum CXChildVisitResult find_need(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    Need *need = data;
    if (clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(need->value)))
        return CXChildVisit_Continue;
    CXCursor declaration = clang_getCursorReferenced(cursor);
    need->found |= clang_isDeclaration(declaration.kind) &&
                   span_holds(need->span, view_span(need->view, declaration).begin);
    return CXChildVisit_Recurse;
}

bool source_variable_has_named_type(const Syntax *statement, const Variable *variable)
{
    CXCursor cursor = names_declaration(statement, variable);
    if (clang_Cursor_isNull(cursor))
        return false;
    Declared declared = declared_at(body_of(statement->definition), cursor);
    Need need = {body_of(statement->definition)->view, statement->span,
                 clang_Cursor_getVarDeclInitializer(cursor), false};
    clang_visitChildren(cursor, find_need, &need);
    return !need.found && !is_hidden(body_of(statement->definition), clang_getCursorType(cursor)) &&
           spell_variable(&declared, clang_getNonReferenceType(clang_getCursorType(cursor)), "");
}

/* ---- Assigning later ---- */

static enum CXVisitorResult check_field(CXCursor field, CXClientData is_assignable)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(field));
    if (cursor_is_system(field) && clang_getCXXAccessSpecifier(field) > CX_CXXPublic)
        return CXVisit_Continue;
    *(bool *)is_assignable &= !clang_isConstQualifiedType(type) && type_is_assignable(type);
    return CXVisit_Continue;
}

/* One of the program's own may only give its members values. */
static bool is_quiet_constructor(CXCursor constructor)
{
    if (!clang_CXXConstructor_isDefaultConstructor(constructor) || clang_CXXMethod_isDeleted(constructor) ||
        clang_getCXXAccessSpecifier(constructor) != CX_CXXPublic)
        return false;
    if (cursor_is_system(constructor) || clang_CXXMethod_isDefaulted(constructor))
        return true;
    if (clang_Cursor_isNull(clang_getCursorDefinition(constructor)))
        return false;
    g_autoptr(GArray) names =
        cursor_descendants(clang_getCursorDefinition(constructor), CXCursor_DeclRefExpr);
    for (guint i = 0; i < names->len; i++)
        if (clang_getCursorReferenced(CURSOR_AT(names, i)).kind != CXCursor_ParmDecl)
            return false;
    return true;
}

static GArray *members_of(CXCursor record)
{
    CXCursor pattern = clang_getSpecializedCursorTemplate(record);
    return cursor_children(clang_Cursor_isNull(pattern) ? record : clang_getCursorDefinition(pattern));
}

static enum CXVisitorResult find_own_copying(CXCursor field, CXClientData found)
{
    *(bool *)found |= type_has_own_copying(clang_getCursorType(field));
    return CXVisit_Continue;
}

bool type_has_own_copying(CXType type)
{
    type = clang_getCanonicalType(type);
    CXCursor record = clang_getTypeDeclaration(type);
    if (type.kind != CXType_Record || cursor_is_system(record))
        return false;
    g_autoptr(GArray) members = members_of(record);
    bool found = false;
    for (guint i = 0; i < members->len; i++) {
        CXCursor member = CURSOR_AT(members, i);
        if (member.kind == CXCursor_CXXBaseSpecifier)
            found |= type_has_own_copying(clang_getCursorType(member));
        else if (member.kind == CXCursor_Destructor || clang_CXXConstructor_isCopyConstructor(member) ||
                 clang_CXXConstructor_isMoveConstructor(member))
            found |= !clang_CXXMethod_isDefaulted(member);
    }
    clang_Type_visitFields(type, find_own_copying, &found);
    return found;
}

static bool record_is_assignable(CXType type)
{
    CXCursor record = clang_getTypeDeclaration(type);
    g_autoptr(GArray) members = members_of(record);
    bool has_constructor = false, has_default = false, is_assignable = true;
    for (guint i = 0; i < members->len; i++) {
        CXCursor member = CURSOR_AT(members, i);
        has_constructor |= member.kind == CXCursor_Constructor;
        has_default |= member.kind == CXCursor_Constructor && is_quiet_constructor(member);
        if (member.kind == CXCursor_CXXBaseSpecifier && !cursor_is_system(record))
            is_assignable &= type_is_assignable(clang_getCursorType(member));
        if (clang_CXXMethod_isCopyAssignmentOperator(member) ||
            clang_CXXMethod_isMoveAssignmentOperator(member))
            is_assignable &= cursor_is_system(member) || clang_CXXMethod_isDefaulted(member);
    }
    clang_Type_visitFields(type, check_field, &is_assignable);
    /* The library declares some default constructors as templates. */
    return is_assignable && (!has_constructor || has_default || cursor_is_system(record));
}

bool type_is_assignable(CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_ConstantArray)
        return type_is_assignable(clang_getArrayElementType(type));
    if (type.kind == CXType_Record)
        return !type_has_own_copying(type) && record_is_assignable(type);
    return type.kind != CXType_LValueReference && type.kind != CXType_RValueReference && !is_array(type);
}

bool source_variable_is_assignable(const Syntax *statement, const Variable *variable)
{
    return type_is_assignable(clang_getCursorType(names_declaration(statement, variable)));
}

/* ---- Declaring anew ---- */

static bool is_overloaded(const Parsed *parsed, CXCursor function)
{
    if (cursor_is_system(function))
        return false;
    EACH (const Named, named, g_hash_table_lookup(parsed->names, cursor_name(function)))
        if (!clang_equalCursors(clang_getCanonicalCursor(named->cursor), clang_getCanonicalCursor(function)))
            return true;
    return false;
}

/* Whether a call takes the variable itself, a member of it or its address, and not only its value. */
static bool takes_object(CXCursor operand, CXCursor variable)
{
    if (operand.kind == CXCursor_DeclRefExpr)
        return clang_equalLocations(clang_getCursorLocation(clang_getCursorReferenced(operand)),
                                    clang_getCursorLocation(variable));
    if (operand.kind != CXCursor_CallExpr && operand.kind != CXCursor_MemberRefExpr &&
        operand.kind != CXCursor_ParenExpr && operand.kind != CXCursor_UnaryOperator)
        return false;
    g_autoptr(GArray) operands = cursor_children(operand);
    for (guint i = 0; i < operands->len; i++)
        if (takes_object(CURSOR_AT(operands, i), variable))
            return true;
    return false;
}

/* A new declaration has neither attributes nor `const`, by which C++ can pick among overloads. */
bool type_allows_redeclaring(const Body *body, CXCursor variable)
{
    bool is_const = clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(variable)));
    g_autoptr(GArray) calls =
        is_const && body->public.cxx ? cursor_descendants(body->candidate->body, CXCursor_CallExpr) : NULL;
    for (guint i = 0; calls && i < calls->len; i++) {
        CXCursor callee = clang_getCursorReferenced(CURSOR_AT(calls, i));
        if (callee.kind != CXCursor_Constructor && takes_object(CURSOR_AT(calls, i), variable) &&
            is_overloaded(body->view->parsed, callee))
            return false;
    }
    return !clang_Cursor_hasAttrs(variable);
}

bool source_can_redeclare(const Syntax *statement, const Variable *variable)
{
    return type_allows_redeclaring(body_of(statement->definition), names_declaration(statement, variable));
}

bool source_has_attributes(const Syntax *statement, const Variable *variable)
{
    return clang_Cursor_hasAttrs(names_declaration(statement, variable));
}

bool source_is_register(const Syntax *statement, const Variable *variable)
{
    return clang_Cursor_getStorageClass(names_declaration(statement, variable)) == CX_SC_Register;
}

bool source_is_assignable(const Expression *expression)
{
    return type_is_assignable(clang_getCursorType(expression_cursor(expression)));
}

/* ---- Expressions ---- */

/* The variable, member or function whose declared type an expression has, or points into. */
static CXCursor origin_of(const Expression *expression)
{
    while (expression->operands->len && !expression->name)
        expression = expression->operands->pdata[0];
    return clang_getCursorReferenced(expression_cursor(expression));
}

static bool is_local_name(CXType type)
{
    return clang_getCursorSemanticParent(clang_getTypeDeclaration(type)).kind == CXCursor_FunctionDecl;
}

/* NULL where the type has no name that a declaration could use anywhere in the function. */
static const char *type_name(const Definition *definition, const Expression *expression)
{
    const Body *body = body_of(definition);
    CXCursor cursor = expression_cursor(expression), origin = origin_of(expression);
    CXType type = clang_getUnqualifiedType(clang_getNonReferenceType(clang_getCursorType(cursor)));
    const char *text = is_hidden(body, type) || is_local_name(type) ? NULL : plain_spelling(type);
    /* In C++ the printed name of a member type, such as value_type, is not in scope. */
    if (definition->cxx && type.kind != CXType_Void && !(text && g_str_has_suffix(text, "size_t")))
        text = is_arithmetic(type) ? plain_spelling(clang_getUnqualifiedType(clang_getCanonicalType(type)))
                                   : NULL;
    if (text && clang_isDeclaration(origin.kind)) {
        Declared declared = declared_at(body, origin);
        text = type_macro(&declared) ? NULL : text;
    }
    return text;
}

bool source_has_named_type(const Definition *definition, const Expression *expression)
{
    return type_name(definition, expression) != NULL;
}

bool source_have_same_type(const Definition *definition, const Expression *a, const Expression *b)
{
    return type_name(definition, a) && g_strcmp0(type_name(definition, a), type_name(definition, b)) == 0;
}

bool source_is_void(const Expression *expression)
{
    return clang_getCanonicalType(clang_getCursorType(expression_cursor(expression))).kind == CXType_Void;
}

const char *source_type_of(const Definition *definition, const Expression *expression)
{
    const Body *body = body_of(definition);
    const char *text = type_name(definition, expression);
    if (text)
        return text;
    CXCursor cursor = expression_cursor(expression);
    CXType type = clang_getNonReferenceType(clang_getCursorType(cursor));
    bool is_const = clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(cursor)));
    return arena_printf(
        body->arena, "__typeof__(%s%s)", is_const && !definition->cxx && !is_array(type) ? "(void)0, " : "",
        clang_isDeclaration(cursor.kind) ? cursor_name(cursor) : source_text(definition, expression->span));
}

Type source_number_type(const Expression *expression)
{
    return type_as_number(clang_getCursorType(expression_cursor(expression)));
}

Type type_as_number(CXType type)
{
    type = clang_getCanonicalType(type);
    if (!is_arithmetic(type))
        return (Type){TYPE_OTHER, 0};
    TypeKind kind = type.kind <= CXType_UInt128  ? TYPE_UNSIGNED
                    : type.kind <= CXType_Int128 ? TYPE_SIGNED
                                                 : TYPE_REAL;
    return (Type){kind, 8 * (int)clang_Type_getSizeOf(type)};
}

bool source_decays(const Expression *expression)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(expression_cursor(expression)));
    return clang_getArrayElementType(type).kind != CXType_Invalid || type.kind == CXType_FunctionProto ||
           type.kind == CXType_FunctionNoProto;
}

bool source_names_local(const Expression *expression)
{
    CXCursor cursor = expression_cursor(expression), named = clang_getCursorReferenced(cursor);
    return cursor.kind == CXCursor_DeclRefExpr &&
           (named.kind == CXCursor_VarDecl || named.kind == CXCursor_ParmDecl) &&
           clang_getCursorLinkage(named) == CXLinkage_NoLinkage;
}

bool source_is_enum(const Expression *expression)
{
    return clang_getCanonicalType(clang_getCursorType(expression_cursor(expression))).kind == CXType_Enum;
}

bool source_may_have_fraction(const Expression *expression)
{
    if (source_number_type(expression).kind != TYPE_REAL)
        return false;
    CXEvalResult result = clang_Cursor_Evaluate(expression_cursor(expression));
    if (!result)
        return true;
    double value =
        clang_EvalResult_getKind(result) == CXEval_Float ? clang_EvalResult_getAsDouble(result) : NAN;
    clang_EvalResult_dispose(result);
    return value != floor(value);
}
