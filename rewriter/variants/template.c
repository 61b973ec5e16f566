/* A template is read line by line up to its body. Its variants are then counted off like the readings of
 * an odometer, with a wheel for each parameter. */
#include "variants/template.h"

#include "base/each.h"
#include "base/file.h"
#include "base/text.h"

enum { MOST_COMBINATIONS = 1000000 };

typedef struct {
    const char *name;
    GPtrArray *tags, *values; /* char: for the function's name, and for its text */
    guint at;                 /* the pair in use */
    int line;
} Parameter;

/* A piece of the template, and the line that it starts on. */
typedef struct {
    const char *text;
    int line;
} Passage;

typedef struct {
    Arena *arena;
    const char *path;
    Passage name, header, preamble, body;
    GPtrArray *parameters; /* Parameter */
    GPtrArray *filters;    /* char */
    int filter_line;
} Template;

#define fail_at(template, line, error, format, ...) \
    error_fail((error), "%s:%d: " format, (template)->path, (line), ##__VA_ARGS__)

static bool is_identifier(const char *text)
{
    return !g_ascii_isdigit(*text) && *text &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

static GPtrArray *split_words(Arena *arena, const char *text)
{
    g_auto(GStrv) parts = g_strsplit_set(text, " \t", -1);
    GPtrArray *words = arena_list(arena);
    for (char **part = parts; *part; part++)
        if (**part)
            g_ptr_array_add(words, arena_strdup(arena, *part));
    return words;
}

/* In a value, `_` is a space and `\_` an underscore. */
static char *decode_value(char *word)
{
    char *out = word;
    for (const char *in = word; *in; in++)
        if (in[0] == '\\' && in[1] == '_')
            *out++ = *++in;
        else
            *out++ = *in == '_' ? ' ' : *in;
    *out = '\0';
    return word;
}

static Parameter *find_parameter(const Template *template, const char *name, size_t length)
{
    EACH (Parameter, parameter, template->parameters)
        if (strlen(parameter->name) == length && memcmp(parameter->name, name, length) == 0)
            return parameter;
    return NULL;
}

static bool read_parameter(Template *template, const char *text, int line, GError **error)
{
    Arena *arena = template->arena;
    GPtrArray *words = split_words(arena, text);
    if (words->len < 3 || words->len % 2 == 0)
        return fail_at(template, line, error,
                       "`//:' takes a name, then pairs of a tag and a value; `_' is the empty value");
    Parameter *parameter = ARENA_NEW(arena, Parameter);
    *parameter = (Parameter){words->pdata[0], arena_list(arena), arena_list(arena), 0, line};
    const Parameter *twin = find_parameter(template, parameter->name, strlen(parameter->name));
    if (twin)
        return fail_at(template, line, error, "`%s' is a parameter already, from line %d", twin->name,
                       twin->line);
    if (!is_identifier(parameter->name))
        return fail_at(template, line, error, "`%s' cannot name a parameter", parameter->name);
    for (guint i = 1; i < words->len; i += 2) {
        if (g_ptr_array_find_with_equal_func(parameter->tags, words->pdata[i], g_str_equal, NULL))
            return fail_at(template, line, error, "the tag `%s' stands twice", (char *)words->pdata[i]);
        g_ptr_array_add(parameter->tags, words->pdata[i]);
        g_ptr_array_add(parameter->values, decode_value(words->pdata[i + 1]));
    }
    g_ptr_array_add(template->parameters, parameter);
    return true;
}

static bool read_directive(Template *template, char kind, const char *text, int line, GError **error)
{
    if (kind == ':')
        return read_parameter(template, text, line, error);
    if (!*text)
        return fail_at(template, line, error, "nothing follows `//%c'", kind);
    if (kind == '+') {
        g_ptr_array_extend(template->filters, split_words(template->arena, text), NULL, NULL);
        template->filter_line = line;
        return true;
    }
    Passage *passage = kind == '=' ? &template->name : &template->header;
    if (passage->text)
        return fail_at(template, line, error, "a second `//%c'; the first is on line %d", kind,
                       passage->line);
    *passage = (Passage){arena_strdup(template->arena, text), line};
    return true;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* The character after `//`, or 0 for any other line. A rule such as `//=====` is a comment. */
static char directive_kind(const char *line)
{
    line = skip_blanks(line);
    return g_str_has_prefix(line, "//") && line[2] && strchr("=?:+", line[2]) && line[3] != line[2] ? line[2]
                                                                                                    : 0;
}

/* Joins the directive at `*index` with the lines that continue it, and moves to the last of them. */
static char *join_directive(char **lines, int *index, char kind)
{
    GString *text = g_string_new(skip_blanks(g_strchomp(lines[*index])) + strlen("//="));
    while (g_str_has_suffix(text->str, "\\") && lines[*index + 1]) {
        const char *next = skip_blanks(g_strchomp(lines[++*index]));
        g_string_truncate(text, text->len - 1);
        g_string_set_size(text, strlen(g_strchomp(text->str)));
        g_string_append(text, kind == '=' ? "" : " ");
        g_string_append(text, g_str_has_prefix(next, "//") ? skip_blanks(next + 2) : next);
    }
    return g_strstrip(g_string_free(text, FALSE));
}

/* Whether a brace on the next line would belong to this one: to a helper's header, a type or a table. */
static bool awaits_brace(const char *line)
{
    return *line != '#' && g_regex_match_simple("^[^/]*([)=]|\\b(struct|union|enum|class)\\b[\\w\\s]*)\\s*$",
                                                line, G_REGEX_RAW, 0);
}

static bool read_lines(Template *template, char **lines, GError **error)
{
    g_autoptr(GString) preamble = g_string_new(NULL);
    bool awaiting = false, helpers = false;
    int index = 0;
    for (; lines[index]; index++) {
        const char *code = skip_blanks(lines[index]);
        char kind = directive_kind(code);
        if (*code == '{' && !awaiting && (!helpers || code == lines[index]))
            break;
        int first = index;
        g_autofree char *text = kind ? join_directive(lines, &index, kind) : NULL;
        if (kind && !read_directive(template, kind, text, first + 1, error))
            return false;
        for (; first <= index; first++)
            g_string_append_printf(preamble, "%s\n", kind ? "" : lines[first]);
        awaiting = *code ? !kind && awaits_brace(code) : awaiting;
        helpers |= !kind && strchr(code, '{');
    }
    if (!template->name.text || !template->header.text)
        return fail_at(template, 1, error, "no line gives the function's %s",
                       template->name.text ? "header, as in `//?void %s(int n)'"
                                           : "name, as in `//=sum_%(a)s'");
    if (!lines[index])
        return fail_at(template, MAX(index - 1, 1), error, "no line starts the function's body with `{'");
    g_autofree char *body = g_strjoinv("\n", lines + index);
    template->preamble = (Passage){arena_strdup(template->arena, preamble->str), 1};
    template->body = (Passage){arena_printf(template->arena, "%s\n", g_strstrip(body)), index + 1};
    return true;
}

static bool read_template(Template *template, GError **error)
{
    g_autofree char *text = file_read_text(template->path, error);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (!read_lines(template, lines, error))
        return false;
    return strstr(template->header.text, "%s") ||
           fail_at(template, template->header.line, error, "the header needs `%%s' where the name goes");
}

/* The length of the name in a `%(name)s` at `text`, or 0. */
static size_t placeholder_length(const char *text)
{
    if (text[0] != '%' || text[1] != '(')
        return 0;
    size_t length = strspn(text + 2, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    return strncmp(text + 2 + length, ")s", 2) == 0 ? length : 0;
}

/* The passage with the parameters' present values; for the name, with their tags. `name` stands for `%s`. */
static const char *fill(const Template *template, const Passage *passage, const char *name, Arena *arena,
                        GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int line = passage->line;
    for (const char *at = passage->text; *at; at++) {
        size_t length = placeholder_length(at);
        const Parameter *parameter = length ? find_parameter(template, at + 2, length) : NULL;
        line += *at == '\n';
        if (parameter) {
            const GPtrArray *words = passage == &template->name ? parameter->tags : parameter->values;
            g_string_append(text, words->pdata[parameter->at]);
            at += length + strlen("()s");
        } else if (length) {
            (void)fail_at(template, line, error, "no `//:' line declares the parameter `%.*s'", (int)length,
                          at + 2);
            return NULL;
        } else if (name && at[0] == '%' && at[1] == 's') {
            g_string_append(text, name);
            at++;
        } else {
            g_string_append_c(text, *at);
            at += at[0] == '%' && at[1] == '%';
        }
    }
    return arena_strdup(arena, text->str);
}

static bool passes_filters(const Template *template, const char *name)
{
    EACH (const char, filter, template->filters)
        if (strstr(name, filter))
            return true;
    return template->filters->len == 0;
}

/* Turns to the next combination; false after the last. */
static bool advance(const Template *template)
{
    for (guint i = template->parameters->len; i-- > 0;) {
        Parameter *parameter = template->parameters->pdata[i];
        parameter->at = (parameter->at + 1) % parameter->tags->len;
        if (parameter->at != 0)
            return true;
    }
    return false;
}

static bool check_parameters(const Template *template, GError **error)
{
    double combinations = 1;
    EACH (const Parameter, parameter, template->parameters) {
        const char *placeholder = arena_printf(template->arena, "%%(%s)s", parameter->name);
        if (parameter->tags->len > 1 && !strstr(template->name.text, placeholder))
            return fail_at(template, template->name.line, error,
                           "the name needs `%s', or its variants cannot be told apart", placeholder);
        if ((combinations *= parameter->tags->len) > MOST_COMBINATIONS)
            return fail_at(template, parameter->line, error, "more than %d combinations", MOST_COMBINATIONS);
    }
    return true;
}

static bool add_variant(const Template *template, const char *name, GPtrArray *variants, GHashTable *by_name,
                        GError **error)
{
    Arena *arena = template->arena;
    int line = template->name.line;
    const Variant *twin = g_hash_table_lookup(by_name, name);
    if (!is_identifier(name))
        return fail_at(template, line, error, "`%s' cannot name a function; mend the name or a tag", name);
    if (twin)
        return fail_at(template, line, error, "%s has a variant `%s' already", twin->path, name);
    if (variants->len == TEMPLATE_MOST_VARIANTS)
        return fail_at(template, line, error, "more than %d variants; filter them with `//+'",
                       TEMPLATE_MOST_VARIANTS);
    Variant *variant = ARENA_NEW(arena, Variant);
    *variant = (Variant){.name = arena_strdup(arena, name),
                         .path = template->path,
                         .cxx = template_path_is_cxx(template->path),
                         .body_line = template->body.line};
    g_ptr_array_add(variants, variant);
    g_hash_table_insert(by_name, (char *)variant->name, variant);
    return (variant->header = fill(template, &template->header, name, arena, error)) &&
           (variant->preamble = fill(template, &template->preamble, NULL, arena, error)) &&
           (variant->body = fill(template, &template->body, NULL, arena, error));
}

static bool expand(const Template *template, GPtrArray *variants, GHashTable *by_name, GError **error)
{
    guint before = variants->len;
    do {
        g_autoptr(Arena) scratch = arena_new();
        const char *name = fill(template, &template->name, NULL, scratch, error);
        if (!name ||
            (passes_filters(template, name) && !add_variant(template, name, variants, by_name, error)))
            return false;
    } while (advance(template));
    return variants->len > before || fail_at(template, template->filter_line, error,
                                             "no variant's name holds the text of a `//+' line");
}

GPtrArray *templates_expand(Arena *arena, const char *const *paths, GError **error)
{
    GPtrArray *variants = arena_list(arena);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *paths; paths++) {
        Template template = {.arena = arena,
                             .path = arena_strdup(arena, *paths),
                             .parameters = arena_list(arena),
                             .filters = arena_list(arena)};
        if (!read_template(&template, error) || !check_parameters(&template, error) ||
            !expand(&template, variants, by_name, error))
            return NULL;
    }
    return variants;
}

static char *emitted_path(const Variant *variant, const char *folder)
{
    return g_strdup_printf("%s/%s.%s", folder, variant->name, variant->cxx ? "cc" : "c");
}

bool variants_emit(const GPtrArray *variants, const char *folder, GError **error)
{
    EACH (const Variant, variant, variants) {
        g_autofree char *path = emitted_path(variant, folder);
        g_autofree char *target = file_real_path(path), *source = file_real_path(variant->path);
        if (strcmp(target, source) == 0)
            return error_fail(error, "%s would overwrite its own template; name another folder", path);
    }
    if (!file_make_folder(folder, error))
        return false;
    EACH (const Variant, variant, variants) {
        g_autofree char *path = emitted_path(variant, folder);
        g_autofree char *preamble = g_strstrip(g_strdup(variant->preamble));
        g_autofree char *text =
            g_strconcat(preamble, *preamble ? "\n\n" : "", variant->header, "\n", variant->body, NULL);
        if (!file_write(path, text, -1, error))
            return false;
    }
    return true;
}

bool template_path_is_cxx(const char *path)
{
    return g_regex_match_simple("\\.(cc|cpp|cxx|c\\+\\+|C|hh|hpp)(\\.\\w+)?$", path, G_REGEX_RAW, 0);
}
