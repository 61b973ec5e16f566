/* How the user's code is spelled: statements, their extents, and the names in scope.
 *
 * It says nothing on what code means; facts/ does. A unit is parsed when first asked for, and Sources
 * owns all that is returned, but see sources_let_go. Offsets count bytes of the file as it is stored. */
#ifndef CUTASK_SOURCE_SOURCE_H
#define CUTASK_SOURCE_SOURCE_H

#include "profile/model.h"

typedef struct Sources Sources;
typedef struct Syntax Syntax;

typedef struct {
    const char *path, *name; /* as in ProgramFile, but of the real file under #line */
    const char *text;
    size_t size;
    const char *newline; /* "\n" or "\r\n" */
    GHashTable *macros;  /* private to source/: those of the units that read the file; or NULL */
} SourceFile;

/* From `begin` up to, and without, `end`. It never ends inside a macro call. */
typedef struct {
    size_t begin, end;
} Span;

typedef enum {
    SYNTAX_OTHER,
    SYNTAX_BLOCK,
    SYNTAX_DECLARATION,
    SYNTAX_EXPRESSION,
    SYNTAX_IF,
    SYNTAX_SWITCH,
    SYNTAX_FOR,
    SYNTAX_RANGE_FOR,
    SYNTAX_WHILE,
    SYNTAX_DO,
    SYNTAX_RETURN,
    SYNTAX_BREAK,
    SYNTAX_CONTINUE,
    SYNTAX_GOTO,
    SYNTAX_LABEL, /* also case and default; its child is the labelled statement */
    SYNTAX_EMPTY,
} SyntaxKind;

/* The definition of a function, or of the template or lambda that it is an instance of. */
typedef struct {
    const Function *function;
    const SourceFile *file;
    Span span, name;
    Span parameters; /* between the parentheses */
    const Syntax *body;
    bool old_style; /* a K&R definition */
    bool c89;       /* the unit's standard has no declarations after statements or in `for` */
    bool cxx;
    const char *indent_step; /* one level of indentation, as this function writes it */
} Definition;

/* A statement. */
struct Syntax {
    SyntaxKind kind;
    const Definition *definition;
    const Syntax *parent;
    GPtrArray *children;        /* Syntax: a block's statements, a loop's body, the arms of an if */
    Span span;                  /* with its final semicolon */
    Span init, condition, step; /* of a loop, if or switch, without `;`; empty, but in place, if missing */
    bool in_macro;    /* a macro spells its start, and more or less than this statement, or its keyword */
    bool shares_span; /* a macro in `span` also spells code outside the statement: no line can go around it */
};

/* One token of the file, not expanded. Comments are left out. */
typedef struct {
    Span span;
    const char *text;
    bool is_name; /* an identifier, not a keyword */
} Token;

/* An expression, without the conversions that are not written. */
typedef struct Expression {
    Span span;
    const char *operator; /* such as "+=", "<", ",", "++", "()" for parentheses, "call", "[]", ".", "->",
                             "?:", "cast", "sizeof", "{}"; or "" */
    const char *name;     /* of a variable, function or member; else NULL */
    bool in_macro;        /* `span` is a macro call that spells more than this expression */
    GPtrArray *operands;  /* Expression; of a call, the callee and then the arguments */
    Span written;         /* `span`, or under in_macro the name in a macro's argument; else empty */
    bool postfix;         /* of "++" and "--" */
    bool overloaded;      /* the operator is a C++ function */
} Expression;

/* One of the variables that a declaration declares. */
typedef struct {
    const char *name;
    Span span; /* from its first `*` or its name to the end of its initializer */
    Span name_span;
    const Expression *initializer; /* or NULL */
    bool is_const, is_static, in_macro;
    bool can_split; /* a bare declaration and an assignment would do the same */
} Declarator;

typedef enum { HEADER_INIT, HEADER_CONDITION, HEADER_STEP, HEADER_PARTS } HeaderPart;

Sources *sources_new(const Program *program);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

/* Few syntax trees are kept at a time. One that has given a Definition stays until the next call of one of
 * these. The first keeps it for good. After the second, the Definition and all from it must not be used. */
void sources_hold(Sources *sources);
void sources_let_go(Sources *sources);

/* Fails, with the cause, where the function must not be rewritten: it is in a system header or a macro,
 * libclang finds an error in it, or sees other text than GCC did. */
const Definition *source_definition(Sources *sources, const Function *function, GError **error);

/* ---- Between places and statements ---- */

/* Whether a place of GCC's lies in a span of the definition's file. */
bool source_span_holds(const Definition *definition, Span span, Place place);
/* The innermost statement that holds a place, or NULL. */
const Syntax *source_statement_at(const Definition *definition, Place place);
/* The for, while or do statement of a loop, or NULL. */
const Syntax *source_loop(const Definition *definition, const Loop *loop);
bool syntax_is_loop(const Syntax *statement);
/* Whether the code of a span calls the function that it is in. */
bool source_recurses(const Definition *definition, Span span);
Place source_place(const Definition *definition, size_t offset);

/* ---- Text ---- */

const char *source_text(const Definition *definition, Span span);
GPtrArray *source_tokens(const Definition *definition, Span span);
/* The whole expression that a span holds: a condition, a step, or a statement less its semicolon. For the
 * declaration of one variable with an initializer it is "=" of the name and the initializer, and for a
 * return statement its operand. Else NULL. */
const Expression *source_expression(const Definition *definition, Span span);
/* The same for a part of a statement's header, even where a macro spells the header. */
const Expression *source_header(const Syntax *statement, HeaderPart part);
/* The expression inside any parentheses. Takes NULL. */
const Expression *source_bare(const Expression *expression);
/* Whether the operands have no calls, assignments or branches, so that all they do goes into their values. */
bool source_has_plain_operands(const Expression *expression);
/* Declarator: those of a declaration statement, or of the start of a `for`. */
GPtrArray *source_declarators(const Syntax *statement);
/* Whether the span holds a preprocessor line. */
bool source_has_directive(const Definition *definition, Span span);
/* The white space that starts the line of an offset. */
const char *source_indent(const SourceFile *file, size_t offset);

/* ---- Names ---- */

/* Whether the variable's name, written just before the statement, would mean that variable. */
bool source_sees(const Syntax *statement, const Variable *variable);
/* `wish`, or a variation of it that no token of the function, global name or macro uses. */
const char *source_fresh_name(const Definition *definition, const char *wish);
/* Declares `name` with the type of a variable, as "unsigned *name": without const, storage class or
 * initializer, an array parameter as a pointer, and through __typeof__ where the type has no name.
 * NULL if the unit does not declare the variable. */
const char *source_declarator(const Syntax *statement, const Variable *variable, const char *name);
/* The type of an expression as a declaration would spell it; with __typeof__ where it has no name. */
const char *source_type_of(const Definition *definition, const Expression *expression);
/* Whether those two can spell the type without __typeof__, and so where the variable is not in scope. Nor may
 * the variable's type need a name that the statement declares. */
bool source_variable_has_named_type(const Syntax *statement, const Variable *variable);
bool source_has_named_type(const Definition *definition, const Expression *expression);
/* Whether the types have one name, so that they stay the same under any setting of the macros. */
bool source_have_same_type(const Definition *definition, const Expression *a, const Expression *b);
/* Whether a variable of the type can be declared with no value and assigned later, with no other effect. */
bool source_variable_is_assignable(const Syntax *statement, const Variable *variable);
bool source_is_assignable(const Expression *expression);
/* Whether what source_declarator writes would serve each of the variable's uses. */
bool source_can_redeclare(const Syntax *statement, const Variable *variable);
/* Whether it is a C++ constant, which can stand where no variable will do. */
bool source_is_constant(const Definition *definition, const Variable *variable);
/* Whether it is declared `register`, and so has no address. */
bool source_is_register(const Syntax *statement, const Variable *variable);
bool source_has_attributes(const Syntax *statement, const Variable *variable);
bool source_is_void(const Expression *expression);
/* That of a number; TYPE_OTHER for anything else. */
Type source_number_type(const Expression *expression);
/* Whether it is an array or a function, whose value is its address. */
bool source_decays(const Expression *expression);
/* Whether it is the name of a parameter or a local variable, be that static or not. */
bool source_names_local(const Expression *expression);
/* Whether its type is an enumeration. */
bool source_is_enum(const Expression *expression);
/* Whether it is real, and no constant that is a whole number. */
bool source_may_have_fraction(const Expression *expression);
/* Expression: each mention of a variable in the statement, those that macros spell included. Its `written`
 * is empty where no other text can take its place, as where a macro also quotes the name. */
GPtrArray *source_mentions(const Syntax *statement, const Variable *variable);
bool source_can_rename(const Syntax *statement, const Variable *variable);

/* How a patch in the function can call one of libc's. */
typedef enum {
    LIBRARY_DECLARED,
    LIBRARY_NEEDS_HEADER,
    LIBRARY_HIDDEN, /* the program has another use for its name, or for one in its header */
} LibraryName;
LibraryName source_library_name(const Definition *definition, const char *function, const char *header);

/* Where a variable of static storage is declared, in any unit: for `threadprivate`. */
typedef struct {
    const SourceFile *file;
    Span span; /* the whole declaration, with its semicolon */
} Declaration;
/* NULL if a declaration lies where no edit can follow it. */
GPtrArray *source_declarations(Sources *sources, const Variable *variable);

/* ---- What a statement holds ---- */

/* Whether the first declares a name that the second uses or declares, in any meaning. */
bool source_declares_for(const Syntax *declaration, const Syntax *user);
/* Whether it makes an object that lasts to the end of the block around it, and that no bare declaration can
 * stand for: a compound literal, a temporary behind a reference, or a variable whose end runs code. */
bool source_makes_lasting_object(const Syntax *statement);
/* Whether it has, outside any braces, a compound literal of C that is more than a value. */
bool source_makes_literal(const Syntax *statement);
/* Whether it declares static storage that can change, of which a copy of the text would have its own. */
bool source_declares_static(const Syntax *statement);
bool source_has_label(const Syntax *statement);
/* Whether its lines can be indented: no token goes on in the next line. */
bool source_can_indent(const Syntax *statement);

/* A name that a structured binding declares. */
typedef struct {
    const char *name;
    Span declared;           /* the name in its declaration; empty where no new one can take its place */
    const Syntax *statement; /* a declaration, or the statement whose header holds it */
    const Syntax *part;      /* in the second case, the statement inside that which holds the uses */
} Binding;
/* Binding: those that code in the span uses, and that are declared outside it. */
GPtrArray *source_bindings(const Definition *definition, Span span);
bool source_declares_bindings(const Syntax *statement);

/* ---- Copies of a function ---- */

/* Whether it is `inline` and public in C, so that it may name nothing static. */
bool source_is_c99_inline(const Definition *definition);
/* A C++ variable as a temporary, so that it picks the overloads that a call's result does. */
const char *source_as_temporary(const Definition *definition, const char *name);

/* ---- Macros ---- */

/* Whether the span spells a word, itself or through the program's own macros. */
bool source_expands(const Definition *definition, Span span, const char *word);
/* Whether a unit that reads the file has a macro that would replace the name. */
bool source_is_macro(const SourceFile *file, const char *name, bool before_parenthesis);
/* Code that computes with __LINE__. Beside __FILE__ that tells a position, and follows the text instead. */
typedef struct {
    size_t offset;
    int line;
} LineUse;
/* LineUse: those of the file, in order. */
GPtrArray *source_line_uses(const SourceFile *file);

/* ---- What stands in the way of an edit ---- */

/* A return, break, goto or (unless `statement` is its loop's body and `is_iteration`) continue that leaves
 * the statement, or a label in it that a jump from outside enters. NULL if there is none. */
const Syntax *source_crossing_jump(const Syntax *statement, bool is_iteration);
/* The first jump of a kind that leaves the statement; every `goto` counts. Or NULL. */
const Syntax *source_jump(const Syntax *statement, SyntaxKind kind);
/* Whether an OpenMP directive applies to the statement, lies in it, or encloses it. */
bool source_has_openmp(const Syntax *statement);
/* An OpenMP directive. */
typedef struct {
    size_t offset;
    const char *text;        /* as it is written, after the definition of a macro that spells it */
    const Syntax *statement; /* that it applies to; NULL for one that stands alone */
} Directive;
/* Directive: those in the function, in order. */
GPtrArray *source_directives(const Definition *definition);
/* Whether another pragma, such as `GCC unroll`, must stay right before the statement. */
bool source_has_loop_pragma(const Syntax *statement);
/* Whether an #if, #else or #endif in the span lacks its partner there. */
bool source_splits_conditional(const Definition *definition, Span span);

#endif
