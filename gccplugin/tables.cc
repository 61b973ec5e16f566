#include "tables.h"

#include "registration.h"

/* A counter, a loop or a statement of one body, by its number in the original. */
typedef std::pair<const Body *, uint32_t> Part;

struct Maker {
    Tables tables;
    std::vector<const Body *> bodies;
    std::map<const Body *, uint32_t> body_numbers;
    std::map<Part, uint32_t> loops, library_sites;
    std::map<Part, const Mark *> tallies; /* for each counter, the mark that counts for it */
};

template <typename Row> static uint32_t add_row(std::vector<Row> &rows, const Row &row)
{
    rows.push_back(row);
    return static_cast<uint32_t>(rows.size() - 1);
}

static uint32_t number_body(Maker &maker, const Body *body)
{
    if (!maker.body_numbers.count(body)) {
        BodyInfo info = {body->original->id, 0, 0, 0, body->is_partial};
        if (body->caller) {
            info.caller = number_body(maker, body->caller);
            info.stmt = body->call->stmt;
        }
        maker.body_numbers[body] = add_row(maker.tables.bodies, info);
        maker.bodies.push_back(body);
    }
    return maker.body_numbers[body];
}

/* Code outside the loops of an inlined body lies in the loop of its call. */
static uint32_t number_loop(Maker &maker, const Body *body, uint32_t loop)
{
    if (!loop)
        return body->caller ? number_loop(maker, body->caller, body->call->loop) : 0;
    if (!maker.loops.count({body, loop})) {
        LoopInfo info = {};
        info.parent = number_loop(maker, body, body->original->outer_loops[loop - 1]);
        info.body = number_body(maker, body);
        info.id = loop - 1;
        info.quiet = true;
        info.partial = body->is_partial || body->partial_loops.count(loop);
        maker.loops[{body, loop}] = add_row(maker.tables.loops, info) + 1;
    }
    return maker.loops[{body, loop}];
}

/* GCC may have found that a loop never repeats, or taken one for two. */
static void find_natural_loops(Maker &maker, const std::vector<Mark> &marks)
{
    std::vector<class loop *> &loops = maker.tables.natural_loops;
    loops.resize(maker.tables.loops.size());
    for (const Mark &mark : marks)
        if (mark.note->kind == MARK_ITERATE && bb_loop_header_p(gimple_bb(mark.stmt)))
            loops[mark.slot] = gimple_bb(mark.stmt)->loop_father;
    for (const Mark &mark : marks)
        if (mark.note->kind == MARK_ENTER_LOOP && loops[mark.slot] &&
            loop_outer(loops[mark.slot]) != gimple_bb(mark.stmt)->loop_father)
            loops[mark.slot] = NULL;
}

/* The failed assertion of an inlined callee lies outside the loop of its call, as it would if it stood there.
 */
static void lift_failure(const Tables &tables, Mark &mark)
{
    basic_block block = gimple_bb(mark.stmt);
    gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
    if (!is_gimple_call(last) || !gimple_call_noreturn_p(as_a<gcall *>(last)))
        return;
    while (mark.loop && tables.natural_loops[mark.loop - 1] &&
           !flow_bb_inside_loop_p(tables.natural_loops[mark.loop - 1], block))
        mark.loop = tables.loops[mark.loop - 1].parent;
}

static uint32_t add_name(Tables &tables, const std::string &name)
{
    size_t offset = name.empty() ? 0 : tables.names.size();
    tables.names.append(name.c_str(), name.empty() ? 0 : name.size() + 1);
    return static_cast<uint32_t>(offset);
}

static uint32_t add_site(Maker &maker, const Mark &mark, SiteMode mode)
{
    Tables &tables = maker.tables;
    SiteInfo site = {};
    site.body = number_body(maker, mark.body);
    site.stmt = mark.note->stmt;
    site.loop = mark.loop;
    site.size = mark.note->size;
    site.name = add_name(tables, mark.note->name);
    site.mode = mode;
    site.plane = static_cast<uint8_t>(mark.note->plane);
    site.errors = mark.note->watches_errno;
    for (uint32_t loop = site.loop; loop && mode == SITE_WRITES; loop = tables.loops[loop - 1].parent)
        tables.loops[loop - 1].quiet = false;
    return add_row(tables.sites, site);
}

/* The two marks of a library call share a site that reads, and the next, which writes. */
static uint32_t add_library_sites(Maker &maker, const Mark &mark)
{
    Part call = {mark.body, mark.note->stmt};
    if (!maker.library_sites.count(call)) {
        maker.library_sites[call] = add_site(maker, mark, SITE_READS);
        add_site(maker, mark, SITE_WRITES);
    }
    return maker.library_sites[call];
}

static uint32_t add_call(Maker &maker, const Mark &mark)
{
    Tables &tables = maker.tables;
    for (uint32_t loop = mark.loop; loop; loop = tables.loops[loop - 1].parent) {
        tables.loops[loop - 1].calls = true;
        tables.loops[loop - 1].quiet = false;
    }
    return add_row(tables.calls, {number_body(maker, mark.body), mark.note->stmt, mark.loop});
}

static void add_slot(Maker &maker, Mark &mark)
{
    const Note &note = *mark.note;
    if (note.kind == MARK_ACCESS)
        mark.slot = add_site(maker, mark, note.mode);
    else if (note.kind == MARK_BEFORE || note.kind == MARK_AFTER)
        mark.slot = add_library_sites(maker, mark);
    else if (note.kind == MARK_CALL && note.has_slot)
        mark.slot = add_call(maker, mark);
}

/* The counters of one block have one value, up to a call, and in a loop's header it is the loop's own. */
static void share_counters(Maker &maker, std::vector<Mark> &marks)
{
    const Mark *tally = NULL;
    for (Mark &mark : marks) {
        if (mark.note->kind == MARK_CALL || (tally && gimple_bb(tally->stmt) != gimple_bb(mark.stmt)))
            tally = NULL;
        if (mark.note->kind == MARK_ITERATE)
            tally = &mark;
        if (mark.note->kind != MARK_COUNT)
            continue;
        if (!tally) {
            tally = &mark;
            mark.slot = add_row<gimple *>(maker.tables.counters, mark.stmt);
        }
        maker.tallies[{mark.body, mark.note->index}] = tally;
    }
}

/* A tally of an original, from 1, as one of the compiled function; 0 if GCC has found its code dead. */
static uint32_t compiled_tally(const Maker &maker, const Body *body, uint32_t tally)
{
    uint32_t counters = static_cast<uint32_t>(maker.tables.counters.size());
    if (tally > body->original->counters) {
        auto loop = maker.loops.find({body, tally - body->original->counters});
        return loop == maker.loops.end() ? 0 : counters + loop->second;
    }
    auto mark = maker.tallies.find({body, tally - 1});
    if (mark == maker.tallies.end())
        return 0;
    return mark->second->slot + 1 + (mark->second->note->kind == MARK_ITERATE ? counters : 0);
}

static void add_terms(Maker &maker, const Body *body)
{
    std::vector<int32_t> &terms = maker.tables.terms;
    for (int32_t term : body->original->terms) {
        int32_t tally = term ? static_cast<int32_t>(compiled_tally(maker, body, abs(term))) : 0;
        if (tally || !term)
            terms.push_back(term < 0 ? -tally : tally);
    }
    maker.tables.bodies[maker.body_numbers[body]].terms_end = static_cast<uint32_t>(terms.size());
}

Tables tables_make(std::vector<Mark> &marks)
{
    Maker maker;
    for (Mark &mark : marks) {
        number_body(maker, mark.body);
        mark.loop = number_loop(maker, mark.body, mark.note->loop);
        if (mark.note->kind == MARK_ENTER_LOOP || mark.note->kind == MARK_ITERATE)
            mark.slot = number_loop(maker, mark.body, mark.note->index) - 1;
    }
    find_natural_loops(maker, marks);
    for (Mark &mark : marks) {
        lift_failure(maker.tables, mark);
        add_slot(maker, mark);
    }
    share_counters(maker, marks);
    for (const Body *body : maker.bodies)
        add_terms(maker, body);
    return std::move(maker.tables);
}

template <typename Row> static uint32_t append_rows(std::string &bytes, const std::vector<Row> &rows)
{
    bytes.append(reinterpret_cast<const char *>(rows.data()), rows.size() * sizeof(Row));
    return static_cast<uint32_t>(rows.size());
}

tree tables_head(const Tables &tables, FunctionInfo &info)
{
    std::string bytes;
    info.counters = static_cast<uint32_t>(tables.counters.size());
    info.bodies = append_rows(bytes, tables.bodies);
    info.sites = append_rows(bytes, tables.sites);
    info.calls = append_rows(bytes, tables.calls);
    info.loops = append_rows(bytes, tables.loops);
    info.terms = append_rows(bytes, tables.terms);
    bytes += tables.names;
    info.size = static_cast<uint32_t>(sizeof info + bytes.size());
    bytes.insert(0, reinterpret_cast<const char *>(&info), sizeof info);
    return registration_head(bytes, probes_loop_word(&info, info.loops));
}
