/* What the files of source/ share. Nothing outside this folder includes it.
 *
 *     Sources ─▶ Parsed (a unit) ─▶ View (a file as that unit reads it) ─▶ Body (a function) ─▶ Node
 */
#ifndef CUTASK_SOURCE_PARSED_H
#define CUTASK_SOURCE_PARSED_H

#include "base/each.h"
#include "source/copying.h"
#include "source/source.h"

#include <clang-c/Index.h>

#define NOWHERE G_MAXSIZE

struct Sources {
    Arena *arena;
    const Program *program;
    CXIndex index;
    GHashTable *headers;       /* the name of a system header to the set of all that it declares */
    GHashTable *units;         /* Unit to Parsed, for the trees that are kept now */
    guint64 clock;             /* counts the uses of trees */
    GHashTable *stamps;        /* see sources_stamps */
    GStringChunk *words;       /* the texts of all tokens */
    GHashTable *files;         /* path to File */
    GHashTable *program_files; /* path to ProgramFile */
    GHashTable *refusals;      /* Function to its message */
    GHashTable *traces;        /* see origins.c */
    GHashTable *macros;        /* a definition and its value, to Macro */
    GHashTable *dimensions;    /* Variable to Formula */
};

typedef struct {
    SourceFile public;
    Arena *arena;
    Sources *sources;
    const Unit *reader;   /* the first that read it; or NULL */
    GPtrArray *line_uses; /* made on demand */
    GArray *lines;        /* size_t: where each starts; the first starts after a BOM */
} File;

/* A declaration outside functions, or a macro. Macros are ordered apart from declarations. */
typedef struct {
    CXCursor cursor;
    guint order;
} Named;

/* The definition of a function, template or lambda in the user's code. */
typedef struct Candidate {
    CXCursor cursor, body;
    guint order;
    const struct Candidate *outer; /* the function around a lambda or a local class */
} Candidate;

/* It may be freed once several other units have been asked for: see trees.c. So what holds a cursor or a
 * View goes on its arena, and what callers outside source/ keep goes on that of Sources. */
typedef struct {
    Arena *arena;
    Sources *sources;
    const Unit *unit;
    CXTranslationUnit tree; /* NULL if libclang gave none */
    size_t bytes;           /* that the tree takes */
    guint64 last_use;
    bool is_lent, is_held;      /* a Definition of it is in use: for now, or for good */
    GHashTable *bodies, *homes; /* Function to Body, and to Home */
    bool c89;
    GHashTable *views;          /* by path */
    GHashTable *names, *macros; /* name to a list of Named */
    GHashTable *reached;        /* a macro's name to the words that it can spell; made on demand */
    GPtrArray *candidates;
    GHashTable *heads;    /* a presumed line to the Candidates whose heads touch it */
    GHashTable *paths;    /* a presumed file name to its path */
    GPtrArray *leaves;    /* from numbers.c, on demand */
    GArray *instantiated; /* from specializations.c, on demand */
    GArray *statics;      /* from declarations.c, on demand */
} Parsed;

typedef struct {
    Token public;
    bool starts_directive, in_directive;
    bool is_code; /* neither in a directive nor skipped by #if */
} Word;

/* An outermost macro call. */
typedef struct {
    Span span;
    CXCursor cursor;
} Expansion;

/* Where a macro definition, a macro call or an #include stands in the order of macros. */
typedef struct {
    size_t offset;
    guint order;
} Landmark;

typedef struct {
    Parsed *parsed;
    CXFile handle;
    GArray *expansions, *landmarks; /* by offset */
    /* From view_load. */
    const File *file;
    GArray *words, *skipped;    /* Word, Span */
    bool renumbered;            /* it has #line */
    GHashTable *mentions;       /* see view_mentions */
    GHashTable *groups_by_name; /* from conditionals.c, on demand */
    GPtrArray *groups;          /* from conditionals.c, on demand */
} View;

typedef struct {
    const char *path;
    int line;
} Presumed;

typedef struct {
    Presumed presumed;
    size_t first_word; /* where the first token from its start on begins */
    bool has_code;
} BodyLine;

/* One from source_code_definition has only its file, its lines and `renumbered`. */
typedef struct {
    Definition public;
    Arena *arena;
    const File *file;
    bool renumbered;
    View *view;
    const Candidate *candidate;
    guint first_line;   /* index in File.lines */
    GArray *lines;      /* BodyLine, for each line of the function */
    GPtrArray *nodes;   /* Node, each before those inside it */
    GHashTable *loops;  /* Loop to Node */
    GHashTable *used;   /* the names that it uses; made on demand */
    GHashTable *given;  /* the name of each stand-in, to what it stands for; made on demand */
    GArray *directives; /* OpenMP directives and loop pragmas; made on demand */
    size_t stray;       /* the offset of text that is no statement of this file, or NOWHERE */
} Body;

typedef struct {
    Syntax public;
    CXCursor cursor;
    CXCursor parts[HEADER_PARTS];
    GPtrArray *hidden; /* Node: the blocks of its statement expressions; or NULL */
    GHashTable *names; /* those that it uses or declares; made on demand */
} Node;

static inline Body *body_of(const Definition *definition)
{
    return (Body *)definition;
}

static inline const Node *node_of(const Syntax *statement)
{
    return (const Node *)statement;
}

static inline bool span_holds(Span span, size_t offset)
{
    return span.begin <= offset && offset < span.end;
}

static inline bool span_covers(Span outer, Span inner)
{
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

/* ---- cursor.c ---- */

/* Takes over a string of libclang's, and interns it. */
const char *clang_text(CXString string);
const char *cursor_name(CXCursor cursor);
/* CXCursor; the caller owns the arrays. */
GArray *cursor_children(CXCursor cursor);
GArray *cursor_descendants(CXCursor cursor, enum CXCursorKind kind);
#define CURSOR_AT(array, index) g_array_index((array), CXCursor, (index))
bool cursor_has_start(CXCursor cursor);
CXSourceLocation cursor_start(CXCursor cursor);
/* The offset of a location, or of the outermost macro call that it comes from. */
size_t location_offset(CXSourceLocation location, CXFile *file);

/* A set of names, or a table by name, that the arena frees. */
GHashTable *name_table(Arena *arena);
bool cursor_is_system(CXCursor cursor);
/* Of a call or a member: the cursor inside any conversions that are not written. */
CXCursor cursor_bare(CXCursor cursor);

/* ---- copying.c ---- */

Copying type_copying(CXType type);
/* Whether a declaration is that of one of these names in the namespace std. */
bool cursor_is_standard(CXCursor declaration, const char *const *names);

/* ---- macros.c ---- */

/* Adds the words that macros in the span can spell, their arguments included. */
void macros_add_words(const View *view, Span span, GHashTable *words);
/* Tells the file of the macros that the unit has. */
void macros_note(const View *view);
/* Whether a macro of the program's in the span can quote or paste an argument. */
bool macros_quote(const View *view, Span span);

/* ---- types.c ---- */

bool type_is_assignable(CXType type);
/* Whether one more copy of an object would run code of the program's. */
bool type_has_own_copying(CXType type);
bool type_allows_redeclaring(const Body *body, CXCursor variable);

/* ---- flags.c ---- */

/* libclang's arguments for a unit, the file last. The caller owns the array. */
GPtrArray *flags_for_clang(const Unit *unit);
bool flags_mean_c89(const Unit *unit);
bool flags_mean_cxx98(const Unit *unit);

/* ---- trees.c ---- */

Parsed *parsed_unit(Sources *sources, const Unit *unit);

/* ---- parse.c ---- */

/* Freeing its arena frees it. */
Parsed *parsed_new(Sources *sources, const Unit *unit);
View *parsed_view(Parsed *parsed, CXFile handle);
Presumed parsed_presumed(Parsed *parsed, CXSourceLocation location, unsigned *column);
const Candidate *parsed_candidate(Parsed *parsed, const Function *function);

/* ---- view.c ---- */

void view_load(View *view);
/* With no parse. */
const File *file_of_path(Sources *sources, const char *path);
guint file_line(const File *file, size_t offset);
size_t file_line_start(const File *file, guint line);
/* The first word that starts at or after an offset. Words are consecutive, and an empty one ends them. */
const Word *view_word(const View *view, size_t offset);
/* The same, of code; and the last word of code that starts before an offset, or the empty one. */
const Word *view_code(const View *view, size_t offset);
const Word *view_code_before(const View *view, size_t offset);
/* The first word of code with this text outside brackets, from an offset up to the bracket that closes
 * around it. NULL if there is none. */
const Word *view_find(const View *view, size_t offset, const char *text);
/* Word: all that spell a name, in order; or NULL. */
const GPtrArray *view_mentions(const View *view, const char *name);
/* Whether an #undef of the name stands before an offset. */
bool view_undefines(const View *view, const char *name, size_t offset);
bool view_skips(const View *view, size_t offset);
/* The code between two offsets, without the space around it. */
Span view_trim(const View *view, Span span);
guint view_expansions_before(const View *view, size_t offset);
const Expansion *view_expansion(const View *view, size_t offset);
/* The text of a cursor, widened to whole macro calls. It begins NOWHERE if it is not in this file. */
Span view_span(const View *view, CXCursor cursor);

static inline bool word_is(const Word *word, const char *text)
{
    return strcmp(word->public.text, text) == 0;
}

/* ---- statements.c ---- */

const Syntax *statements_build(Body *body);
bool syntax_encloses(const Syntax *outer, const Syntax *inner);

/* ---- types.c ---- */

/* TYPE_OTHER for what is no number. */
Type type_as_number(CXType type);

/* ---- places.c ---- */

/* NOWHERE if the place is on no line of the function. */
size_t body_offset(const Body *body, Place place);

/* ---- expressions.c ---- */

CXCursor expression_cursor(const Expression *expression);
const Expression *expression_of_cursor(const Body *body, CXCursor cursor);
const Expression *expression_of_mention(Body *body, CXCursor reference, bool is_replaceable);

/* ---- names.c ---- */

/* What the name means just before the statement; or a null cursor. */
CXCursor names_lookup(const Syntax *statement, const char *name);
bool names_declares(Parsed *parsed, CXCursor declaration, const Variable *variable);
/* The variable's declaration, for choice the one that the statement sees; or a null cursor. */
CXCursor names_declaration(const Syntax *statement, const Variable *variable);

#endif
