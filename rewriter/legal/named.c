#include "legal/named.h"

#include "base/each.h"
#include "facts/address.h"
#include "facts/ending.h"

static const Syntax *body_of(const Region *region)
{
    const GPtrArray *children = region->statement->children;
    return children->pdata[children->len - 1];
}

/* ---- Its own bytes ---- */

static bool is_this(Spelling spelling)
{
    return !*spelling.fields && strcmp(spelling.variable->name, "this") == 0;
}

static bool starts_with(const char *fields, const char *start)
{
    size_t length = strlen(start);
    return strncmp(fields, start, length) == 0 && (!fields[length] || fields[length] == '.');
}

static const char *first_member(Spelling spelling)
{
    g_autofree char *first = g_strndup(spelling.fields, 1 + strcspn(spelling.fields + 1, "."));
    return g_intern_string(first);
}

static bool meets(Region *region, const Access *access, const GPtrArray *others)
{
    EACH (Access, other, others)
        if (!overlap_plainly_apart(region, access->offset, access->size, other) &&
            !overlap_plainly_apart(region, other->offset, other->size, access))
            return true;
    return false;
}

static const char *common_start(const char *a, const char *b)
{
    g_autofree char *start = g_strdup(a);
    while (!starts_with(b, start))
        *strrchr(start, '.') = '\0';
    return g_intern_string(start);
}

/* A member of `*this` that no member function touches stays with the original, as a result must. */
static bool belongs(const NamedObject *named, Spelling spelling, const GPtrArray *members)
{
    if (spelling.variable != named->spelling.variable)
        return false;
    if (is_this(named->spelling) && *spelling.fields)
        return g_ptr_array_find((GPtrArray *)members, first_member(spelling), NULL);
    return starts_with(spelling.fields, named->spelling.fields);
}

/* Widens the name until no access by another one meets those by it. `spellings` has one for each access. */
static bool gather_accesses(NamedObject *named, const Spelling *spellings, GPtrArray *members)
{
    const GPtrArray *all = named->base->accesses;
    named->accesses = arena_list(named->region->arena);
    for (guint i = 0; i < all->len; i++)
        if (belongs(named, spellings[i], members))
            g_ptr_array_add(named->accesses, all->pdata[i]);
    for (guint i = 0; i < all->len; i++) {
        if (belongs(named, spellings[i], members) || !meets(named->region, all->pdata[i], named->accesses))
            continue;
        if (spellings[i].variable != named->spelling.variable)
            return false;
        if (is_this(named->spelling))
            g_ptr_array_add(members, (char *)first_member(spellings[i]));
        named->spelling.fields = common_start(named->spelling.fields, spellings[i].fields);
        return gather_accesses(named, spellings, members);
    }
    return true;
}

/* ---- Its mentions ---- */

static bool stays(const NamedObject *named, const Spelling *spellings, const char *name)
{
    for (guint i = 0; i < named->base->accesses->len; i++)
        if (*spellings[i].fields && spellings[i].variable == named->spelling.variable &&
            strcmp(first_member(spellings[i]) + 1, name) == 0)
            return !g_ptr_array_find(named->accesses, named->base->accesses->pdata[i], NULL);
    return false;
}

static bool survey_this(NamedObject *named, const Spelling *spellings)
{
    const GPtrArray *members = source_own_members(body_of(named->region));
    named->text = "*this";
    named->mentions = arena_list(named->inquiry->checker->arena);
    named->type = source_own_type(named->region->statement->definition);
    EACH (OwnMember, member, members)
        if (!stays(named, spellings, member->name))
            g_ptr_array_add(named->mentions, &member->span);
    return members != NULL;
}

static void survey_name(NamedObject *named, const Variable *variable)
{
    Arena *arena = named->inquiry->checker->arena;
    const Syntax *statement = named->region->statement;
    const char *fields = named->spelling.fields;
    bool is_pointer = named->is_behind_pointer =
        variable->type.kind == TYPE_POINTER && !variable->is_reference;
    Span body = body_of(named->region)->span;
    named->is_pointed_to = is_pointer && !*fields;
    named->text = *fields ? arena_printf(arena, "%s%s%s", variable->name, is_pointer ? "->" : ".", fields + 1)
                          : arena_printf(arena, "%s%s", is_pointer ? "*" : "", variable->name);
    Mentions mentions =
        *fields ? source_survey_path(statement, body, named->text) : source_survey(statement, body, variable);
    named->mentions = mentions.spans;
    named->is_hidden = mentions.is_hidden || (*fields && source_has_directive(statement->definition, body));
    /* Such a variable refers to the object, but would copy what stands in for it. */
    EACH (Span, span, variable->is_reference && !*fields ? mentions.spans : NULL)
        named->is_hidden |= source_passes_declared_type(statement->definition, *span);
    named->type = source_object_type(statement->definition, mentions.spans, named->is_pointed_to);
}

/* A cast, for one, leads to a member without the text that is looked for. */
static bool is_mentioned_for(const NamedObject *named, const Access *access)
{
    const Syntax *body = body_of(named->region);
    if (!region_span_holds(named->region, body->span, access->node))
        return !access->writes;
    const Syntax *statement = source_statement_at(body->definition, node_root(access->node)->place);
    EACH (Span, span, named->mentions)
        if (statement && (span->begin < statement->span.end &&
                          (span->begin >= statement->span.begin || !*named->spelling.fields)))
            return true;
    /* A reference that the body declares passes the object on. */
    EACH (Span, span, named->mentions) {
        const Syntax *user =
            source_statement_at(body->definition, source_place(body->definition, span->begin));
        if (statement && user && source_declares_for(user, statement))
            return true;
    }
    return false;
}

static bool survey(NamedObject *named, const Spelling *spellings)
{
    const Variable *variable = named->spelling.variable;
    named->is_this = is_this(named->spelling);
    if (variable == named->region->routine->function->result)
        variable = source_returned_variable(named->region->statement);
    if (!variable || variable->is_thread_local || variable->is_volatile ||
        (strcmp(variable->name, "this") != 0 && !source_sees(named->region->statement, variable)))
        return false;
    if (!named->is_this)
        survey_name(named, variable);
    else if (!survey_this(named, spellings))
        return false;
    EACH (Access, access, named->accesses)
        named->is_hidden = named->is_hidden || !is_mentioned_for(named, access);
    return true;
}

/* ---- Its storage ---- */

static void add_targets(Region *region, const Node *pointer, GPtrArray *bases)
{
    const Base *base = g_hash_table_lookup(region->base_of, region_pointer(region_value(region, pointer)));
    if (base)
        array_add_once(bases, (Base *)base);
    EACH (Node, root, node_roots(region->routine, pointer)) {
        base = g_hash_table_lookup(region->base_of, region_pointer(region_value(region, root)));
        if (base)
            array_add_once(bases, (Base *)base);
    }
}

/* Another pointer of the same container may have been loaded before the loop. */
static bool has_owner(Region *region, const Base *base, const Access *load)
{
    Arena *arena = region->arena;
    return base_is_owned(base) &&
           poly_equal(poly_plus(arena, base->place, -standard_place_in_owner(base->atom->node)),
                      poly_plus(arena, load->offset, -standard_place_in_owner(load->node)));
}

static void add_owned(Region *region, const GPtrArray *accesses, GPtrArray *storage)
{
    EACH (Access, access, accesses) {
        if (access->writes || !access->node->owns)
            continue;
        add_targets(region, access->node, storage);
        EACH (Base, base, region->bases)
            if (base->parent == access->base &&
                (base->atom->node == access->node || has_owner(region, base, access)))
                array_add_once(storage, base);
    }
}

GPtrArray *named_storage(Region *region, const GPtrArray *accesses)
{
    GPtrArray *storage = arena_list(region->arena);
    add_owned(region, accesses, storage);
    EACH (Base, base, storage)
        add_owned(region, base->accesses, storage);
    return storage;
}

static bool leads_to_storage(const NamedObject *named, const Node *pointer)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    add_targets(named->region, pointer, targets);
    EACH (Base, target, targets)
        if (!target->local && g_ptr_array_find(named->storage, target, NULL))
            return true;
    return false;
}

/* A pointer into the storage that is older than the pass leads to the original. */
static bool enters_pass(const NamedObject *named, const Access *access, bool is_inside)
{
    const Region *region = named->region;
    const Node *node = access->node;
    if (access->writes || node->type.kind != TYPE_POINTER || (node->owns && is_inside))
        return false;
    bool is_new =
        node->value && region_holds(region, node->value) && node->value->block != region->loop->header;
    return !is_new && !(access->base->local && !node->value) && leads_to_storage(named, node);
}

/* `sources` has the loads that can give a pointer into the storage, alone or in a view or an iterator. */
static bool carries_pointer(const NamedObject *named, const Node *value, GHashTable *sources)
{
    if (value->type.kind != TYPE_POINTER)
        return value->type.kind == TYPE_AGGREGATE &&
               (g_hash_table_contains(sources, value) || g_hash_table_contains(sources, node_source(value)));
    EACH (Node, root, node_roots(named->region->routine, value))
        if (g_hash_table_contains(sources, root))
            return true;
    return leads_to_storage(named, value);
}

static bool is_of_own_call(const NamedObject *named, const Node *node)
{
    ContainerCall call;
    return container_call_of(node, &call) &&
           container_argument_at(named->region, call.arguments[0], named->base, &(gint64){0});
}

/* One that outlasts the pass would lead to what stands in for the object. Where the elements are moved to the
 * original afterwards, so would one that a constructor keeps in its own element. */
static bool leaves_pass(const NamedObject *named, GHashTable *inside, bool is_moved)
{
    const GPtrArray *accesses = named->region->accesses;
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL), holders = g_hash_table_new(NULL, NULL);
    for (bool changed = true; changed;) {
        changed = false;
        EACH (Access, access, accesses) {
            Node *node = access->node;
            bool is_inside = g_hash_table_contains(inside, access);
            if (!access->writes) {
                if (node->owns ? is_inside : g_hash_table_contains(holders, access->base))
                    changed |= g_hash_table_add(sources, node);
            } else if (!node->owns && node->in[IN_VALUE] &&
                       carries_pointer(named, node->in[IN_VALUE], sources)) {
                if (is_inside ? is_moved && !is_of_own_call(named, node) : !access->base->local)
                    return true;
                changed |= g_hash_table_add(holders, access->base);
            }
        }
    }
    return false;
}

/* ---- The object ---- */

bool named_find(Inquiry *inquiry, const Access *seed, NamedObject *named)
{
    Region *region = inquiry->region;
    const Base *base = seed->base;
    *named = (NamedObject){.inquiry = inquiry, .region = region, .base = base};
    if (base->local || base->atom->depth > DEPTH_FIXED ||
        limit_is_passed(LIMIT_ACCESSES, base->accesses->len) ||
        !container_spelling(region, seed->node, &named->spelling))
        return false;
    g_autofree Spelling *spellings = g_new(Spelling, base->accesses->len);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (guint i = 0; i < base->accesses->len; i++)
        if (!container_spelling(region, ((Access *)base->accesses->pdata[i])->node, &spellings[i]))
            return false;
    if (!gather_accesses(named, spellings, members) || !survey(named, spellings))
        return false;
    named->storage = named_storage(region, named->accesses);
    return !g_ptr_array_find(named->storage, base, NULL);
}

bool named_is_container(const NamedObject *named, const ContainerCall *call)
{
    /* A standard container has no member that the program can name, so nothing else lies in it. */
    return !named->is_this && g_strcmp0(named->type.name, call->owner->standard) == 0;
}

bool named_is_value(const NamedObject *named, const ContainerCall *call)
{
    return named->type.copying <= COPYING_DEEP ||
           (call && named_is_container(named, call) && container_is_plain(call->owner));
}

static bool keeps_address(const NamedObject *named)
{
    AddressUses uses = address_uses(named->region, named->base);
    return uses.escape || uses.compared->len || uses.tested_alignment ||
           (uses.tests_null && named->is_pointed_to) || evidence_exit_reads(named->inquiry, named->base);
}

static bool is_alone(const NamedObject *named, const GPtrArray *all, bool is_moved, Grounds *grounds)
{
    g_autoptr(GHashTable) inside = g_hash_table_new(NULL, NULL);
    EACH (Access, access, all)
        if (!g_hash_table_add(inside, access) || g_hash_table_contains(named->inquiry->settled, access))
            return false;
    EACH (Access, access, named->region->accesses)
        if (enters_pass(named, access, g_hash_table_contains(inside, access)))
            return false;
    if (leaves_pass(named, inside, is_moved))
        return false;
    EACH (Base, base, named->storage)
        if (!base->local && base->accesses->len &&
            !evidence_is_alone_among(named->inquiry, base->accesses, named->base, named->storage, grounds))
            return false;
    return evidence_is_alone_among(named->inquiry, named->accesses, named->base, named->storage, grounds);
}

GPtrArray *named_claim(const NamedObject *named, bool is_moved, Grounds *grounds)
{
    GPtrArray *all = arena_list(named->region->arena);
    g_ptr_array_extend(all, named->accesses, NULL, NULL);
    EACH (Base, base, named->storage)
        if (!base->local)
            g_ptr_array_extend(all, base->accesses, NULL, NULL);
    return !keeps_address(named) && is_alone(named, all, is_moved, grounds) ? all : NULL;
}

bool named_adopt(const NamedObject *named, Sharing *sharing, Share *share, Grounds *grounds)
{
    const GPtrArray *all = named_claim(named, share->home == HOME_PARTS, grounds);
    if (!all || ending_accesses(named->region, named->accesses)->len)
        return false;
    EACH (Access, access, all)
        g_hash_table_add(named->inquiry->withdrawn, access);
    share->original = named->text;
    share->is_object = true;
    share->is_pointed_to = named->is_pointed_to;
    share->is_this = named->is_this;
    share->is_container = named->type.name != NULL;
    share->forwards = named->type.forwards;
    /* `decltype` of a name tells how that was declared, which no stand-in does. */
    EACH (Span, span, share->home != HOME_CLAUSE ? named->mentions : NULL)
        if (!source_asks_declared_type(named->region->statement->definition, *span))
            g_ptr_array_add(share->mentions, span);
    return sharing_adopt(named->inquiry, sharing, share, all, grounds);
}
