#include "source/project.h"

#include "base/unsaved.h"
#include "base/file.h"
#include "base/limits.h"
#include "source/preprocessed.h"
#include "source/scan.h"

#include <sys/stat.h>

/* The words of one file, or of one function that the profile lacks. */
typedef struct {
    const char *name;
    const Unit *unit;       /* of such a function */
    const ProgramFile *own; /* where it is a file of the program, of which only the `includes` count */
    GHashTable *named;      /* the program's names that it holds */
    GHashTable *defined;    /* those of which it has a function of its own */
    GHashTable *external;   /* those that it declares `extern` */
    GHashTable *includes;   /* the last parts of the paths that it includes */
} Text;

struct Project {
    Arena *arena;
    GHashTable *words;    /* the names of the program's functions and variables */
    GHashTable *visited;  /* paths: the program's files, and what has been read */
    GHashTable *included; /* the last parts of the paths that one of the `texts` includes */
    GPtrArray *texts;
    GPtrArray *own_texts;   /* those of the program's own files */
    bool computes_includes; /* a macro names a header */
    const Program *program;
    const char *here;
    const Unit *main_unit;
    int entries;
    gint64 bytes;
    GChecksum *digest;
    const char *excess; /* names the limit that the project is past; or NULL */
};

static GHashTable *word_set(Arena *arena)
{
    return arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
}

/* That of a template has no arguments, and that of a destructor no tilde. */
static char *word_of(const char *name)
{
    name += *name == '~';
    return g_strndup(name, strcspn(name, "<( "));
}

static const char *last_part(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* ---- Words ---- */

typedef struct {
    Project *project;
    Text *text;
    int braces, parentheses;
    const char *last; /* the word before this token, if it is one of the program's */
    const char *head; /* such a word before the first parenthesis of a declaration */
    bool has_head, is_extern, is_include;
} Lexer;

static bool is_in_word(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_' || letter == '$' || letter & 0x80;
}

static void take_word(Lexer *lexer, const char *start, size_t length)
{
    g_autofree char *word = g_strndup(start, length);
    lexer->last = g_hash_table_lookup(lexer->project->words, word);
    lexer->is_extern |= g_str_equal(word, "extern");
    lexer->project->computes_includes |= lexer->is_include;
    lexer->is_include = g_str_equal(word, "include");
    if (lexer->last)
        g_hash_table_add(lexer->text->named, (char *)lexer->last);
    if (lexer->last && lexer->is_extern)
        g_hash_table_add(lexer->text->external, (char *)lexer->last);
}

static void take_include(Lexer *lexer, const char *start)
{
    g_autofree char *path = g_strndup(start + 1, strcspn(start + 1, "\">\r\n"));
    char *name = arena_strdup(lexer->project->arena, last_part(path));
    g_hash_table_add(lexer->text->includes, name);
    if (!lexer->text->own)
        g_hash_table_add(lexer->project->included, name);
}

static void take_sign(Lexer *lexer, const char *start)
{
    if (lexer->is_include && strchr("\"<", *start))
        take_include(lexer, start);
    if (*start == '(' && !lexer->braces && !lexer->parentheses && !lexer->has_head) {
        lexer->head = lexer->last;
        lexer->has_head = lexer->last != NULL;
    }
    if (*start == '{' && !lexer->braces && lexer->head)
        g_hash_table_add(lexer->text->defined, (char *)lexer->head);
    lexer->parentheses = MAX(lexer->parentheses + (*start == '(') - (*start == ')'), 0);
    lexer->braces = MAX(lexer->braces + (*start == '{') - (*start == '}'), 0);
    if (strchr(";{}#=", *start) && !lexer->parentheses) {
        lexer->head = NULL;
        lexer->has_head = lexer->is_extern = false;
    }
    lexer->last = NULL;
    lexer->is_include = false;
}

static Text *read_words(Project *project, const char *name, const ProgramFile *own, const SourceFile *file,
                        Span span)
{
    Arena *arena = project->arena;
    Text *text = ARENA_NEW(arena, Text);
    *text = (Text){arena_strdup(arena, name), NULL,           own, word_set(arena), word_set(arena),
                   word_set(arena),           word_set(arena)};
    Lexer lexer = {.project = project, .text = text};
    for (size_t at = span.begin, end; (at = scan_trailing_comments(file, at)) < span.end; at = end) {
        for (end = at; is_in_word(file->text[end]);)
            end++;
        if (end > at) {
            take_word(&lexer, file->text + at, end - at);
            continue;
        }
        if (g_ascii_isgraph(file->text[at]))
            take_sign(&lexer, file->text + at);
        end = scan_next(file, at);
    }
    g_ptr_array_add(own ? project->own_texts : project->texts, text);
    return text;
}

static size_t line_offset(const SourceFile *file, int line)
{
    size_t at = 0;
    for (; line > 1 && at < file->size; at++)
        line -= file->text[at] == '\n';
    return at;
}

/* `function` is NULL for the whole file, and `own` is as in Text. */
static void read_file(Project *project, const char *path, const Function *function, const ProgramFile *own)
{
    g_autoptr(GBytes) bytes = unsaved_read(path, NULL);
    if (!bytes)
        return;
    SourceFile file = {.text = g_bytes_get_data(bytes, NULL), .size = g_bytes_get_size(bytes)};
    g_autofree char *head = g_strdup_printf("%zu %s", file.size, path);
    g_checksum_update(project->digest, (guchar *)head, (gssize)strlen(head) + 1);
    g_checksum_update(project->digest, (const guchar *)file.text, (gssize)file.size);
    Span span = {0, file.size};
    if (function)
        span = (Span){line_offset(&file, function->place.line), line_offset(&file, function->end_line + 1)};
    if (file.size)
        read_words(project, file_shown(project->here, path), own, &file, span)->unit =
            function ? function->unit : NULL;
}

/* ---- Folders ---- */

static bool is_within(Project *project, gint64 count, Limit which)
{
    if (count > limit(which) && !project->excess)
        project->excess = arena_printf(project->arena, "a project of more than %s",
                                       (char *)arena_keep(project->arena, limit_describe(which), g_free));
    return !project->excess;
}

static bool has_ending(const char *name, const char *const *endings)
{
    return strrchr(name, '.') && g_strv_contains(endings, strrchr(name, '.') + 1);
}

static bool is_header(const char *name)
{
    static const char *const endings[] = {"h",   "hh",  "hpp", "hxx", "H", "inc",
                                          "inl", "ipp", "tcc", "tpp", NULL};
    return has_ending(name, endings);
}

static bool is_source(const char *name)
{
    static const char *const endings[] = {"c", "cc", "cpp", "cxx", "c++", "C", "cu", NULL};
    return has_ending(name, endings) || is_header(name);
}

static void read_folder(Project *project, const char *folder, bool descends)
{
    if (!g_hash_table_add(project->visited, arena_strdup(project->arena, folder)))
        return;
    g_autoptr(GPtrArray) names = file_list(folder);
    EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (*name == '.' || !is_within(project, ++project->entries, LIMIT_PROJECT_FILES) ||
            lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && descends)
            read_folder(project, path, true);
        if (!is_source(name) || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        const char *real = arena_keep(project->arena, file_real_path(path), g_free);
        if (g_hash_table_add(project->visited, (char *)real) &&
            is_within(project, (project->bytes += status.st_size) >> 10, LIMIT_PROJECT_TEXT))
            read_file(project, path, NULL, NULL);
    }
}

static bool is_users(Place place)
{
    return place.file && !place.file->system;
}

static void add_words(Project *project)
{
    EACH (Function, function, project->program->functions) {
        if (is_users(function->place))
            g_hash_table_add(project->words, arena_keep(project->arena, word_of(function->name), g_free));
        if (g_str_equal(function->symbol, "main"))
            project->main_unit = function->unit;
    }
    EACH (Variable, variable, project->program->globals)
        if (variable->name && is_users(variable->place))
            g_hash_table_add(project->words, (char *)variable->name);
}

Project *project_read(Arena *arena, const Program *program)
{
    Project *project = ARENA_NEW(arena, Project);
    *project = (Project){
        .arena = arena,
        .words = word_set(arena),
        .visited = word_set(arena),
        .included = word_set(arena),
        .texts = arena_list(arena),
        .own_texts = arena_list(arena),
        .program = program,
        .digest = arena_keep(arena, g_checksum_new(G_CHECKSUM_MD5), (GDestroyNotify)g_checksum_free),
        .here = arena_keep(arena, file_real_path("."), g_free)};
    add_words(project);
    EACH (ProgramFile, file, program->files)
        g_hash_table_add(project->visited, (char *)file->path);
    EACH (Function, function, program->functions)
        if (function->is_opaque && is_users(function->place))
            read_file(project, function->place.file->path, function, NULL);
    read_folder(project, project->here, true);
    EACH (Unit, unit, program->units) {
        g_autofree char *folder = g_path_get_dirname(unit->source->path);
        read_folder(project, folder, false);
    }
    EACH (ProgramFile, file, program->files)
        if (project->texts->len && !file->system)
            read_file(project, file->path, NULL, file);
    return project;
}

const char *project_digest(const Project *project)
{
    return arena_printf(project->arena, "%s %s %s", g_checksum_get_string(project->digest), project->here,
                        project->excess ? project->excess : "");
}

/* ---- Users ---- */

/* The unit of `main` is linked into no other program, so only an #include leads there. */
static bool can_link(const Project *project, bool is_public, Place place)
{
    return is_public && !(project->main_unit && project->main_unit->source == place.file);
}

static bool includes_program(const Project *project, const Text *text)
{
    EACH (ProgramFile, file, project->program->files)
        if (!file->system && g_hash_table_contains(text->includes, last_part(file->path)))
            return true;
    return false;
}

/* A header may also be reached through another one. */
static bool can_include(const Project *project, const Text *text, const ProgramFile *file)
{
    EACH (Unit, unit, project->program->units)
        if (unit->source == file)
            return g_hash_table_contains(text->includes, last_part(file->path));
    return g_hash_table_contains(project->included, last_part(file->path)) || includes_program(project, text);
}

static bool can_use(const Project *project, const Text *text, const Function *function)
{
    g_autofree char *word = word_of(function->name);
    /* Nobody names an operator. */
    bool is_unnamed = g_str_has_prefix(word, "operator") && function->unit->cxx && function->is_public;
    bool is_own = g_hash_table_contains(text->defined, word) &&
                  (text->unit || !function->unit->cxx || !includes_program(project, text));
    if (is_own || !(is_unnamed ? includes_program(project, text) : g_hash_table_contains(text->named, word)))
        return false;
    if (text->unit)
        return function->is_public || text->unit == function->unit;
    return can_link(project, function->is_public, function->place) ||
           can_include(project, text, function->place.file);
}

/* Whether some compiler can read the text while the unit keeps its macros. */
static bool can_be_compiled(const Project *project, const Text *start, const Unit *unit, GPtrArray *dormant)
{
    g_autoptr(GPtrArray) readers = g_ptr_array_new();
    g_ptr_array_add(readers, (Text *)start);
    EACH (Text, text, readers) {
        const char *name = last_part(text->name);
        if (text->unit || !is_header(name) || project->computes_includes || project->excess)
            return true;
        EACH (Text, other, project->texts)
            if (g_hash_table_contains(other->includes, name))
                array_add_once(readers, other);
        EACH (Text, other, project->own_texts) {
            if (!g_hash_table_contains(other->includes, name))
                continue;
            if (!g_ptr_array_find(unit->files, other->own, NULL))
                return true;
            if (dormant)
                array_add_once(dormant, name);
        }
    }
    return false;
}

static const char *find_user(const Project *project, const Function *function, bool must_compile,
                             GPtrArray *dormant)
{
    if (!is_users(function->place) || g_str_equal(function->symbol, "main"))
        return NULL;
    EACH (Text, text, project->texts)
        if (can_use(project, text, function) &&
            (!must_compile || can_be_compiled(project, text, function->unit, dormant)))
            return text->name;
    return can_link(project, function->is_public, function->place) ? project->excess : NULL;
}

const char *project_user_of_function(const Project *project, const Function *function)
{
    return find_user(project, function, false, NULL);
}

const char *project_instantiator(const Project *project, const Function *function, GPtrArray *dormant)
{
    return find_user(project, function, true, dormant);
}

const char *project_user_of_variable(const Project *project, const Variable *variable)
{
    if (!is_users(variable->place) || !variable->name || variable->function)
        return NULL;
    bool links = can_link(project, variable->is_public, variable->place);
    EACH (Text, text, project->texts) {
        bool declares = g_hash_table_contains(text->external, variable->name);
        if (g_hash_table_contains(text->named, variable->name) &&
            (text->unit
                 ? g_ptr_array_find(text->unit->files, variable->place.file, NULL) || variable->is_public
                 : (links && (declares || includes_program(project, text))) ||
                       (variable->is_public && can_include(project, text, variable->place.file))))
            return text->name;
    }
    return links ? project->excess : NULL;
}

bool source_is_template(Sources *sources, const Function *function)
{
    const Home *home = function->unit->cxx ? home_of(sources, function) : NULL;
    for (CXCursor cursor = home ? home->candidate->cursor : clang_getNullCursor();
         clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_ClassTemplate ||
            cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

bool source_is_from_system(Sources *sources, const Unit *unit, const char *name)
{
    const GPtrArray *declarations = g_hash_table_lookup(parsed_unit(sources, unit)->names, name);
    EACH (const Named, named, declarations)
        if (clang_Location_isInSystemHeader(clang_getCursorLocation(named->cursor)))
            return true;
    return !declarations;
}
