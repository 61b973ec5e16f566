#include "assembly.h"

/* In the texts below, <name> is an operand or a number, @name a label, and %rax a register.
 *
 * What is rare lies in a later subsection, out of the way but in the function's own section and group. A stub
 * is called below the red zone, with the slots in r10, a number in ecx and a word in r11. */
#define RARELY(text) ".subsection 1;@rare:;" text ";.subsection 0;"
#define CALL_RAX "lea -128(%rsp),%rsp;call *%rax;lea 128(%rsp),%rsp;"
#define CALL_STUB(stub, otherwise)                                \
    "mov <" stub ">(<hub>),%rax;test %rax,%rax;jz " otherwise ";" \
    "mov <slots>,%r10;mov $<index>,%ecx;" CALL_RAX

/* The slots are read before the callee: a signal handler in between changes both. */
static const char enter_text[] =
    "mov <head_hub>(<head>),<hub>;mov %fs:0,%rax;cmp <thread>(<hub>),%rax;jne @rare;"
    "mov <call>(<hub>),%rax;mov <call_slots>(%rax),<slots>;"
    "mov <identity>(<head>),%rcx;cmp <callee>(%rax),%rcx;jne @rare;@done:;" /* */
    RARELY("mov <enter_stub>(<hub>),%rax;test %rax,%rax;jz @idle;mov <head>,%r10;" CALL_RAX
           "mov <head_hub>(<head>),<hub>;mov %rcx,<slots>;test %rcx,%rcx;jnz @done;"
           "@idle:;mov <head_idle>(<head>),<hub>;mov <scratch>(<head>),<slots>;jmp @done");

#define NEXT_TIME "mov <clock>(<hub>),%rax;add $<tick>,%rax;"
#define BEGIN_LOOP NEXT_TIME "mov %rax,<entry>(<slots>);"
#define TICK_LOOP NEXT_TIME "mov %rax,<clock>(<hub>);mov %rax,<iteration>(<slots>);"
#define NOTE_R11                                                                                 \
    "mov %r11,%rax;sub <least>(<slots>),%rax;cmp <span>(<slots>),%rax;jae @rare;@done:;" RARELY( \
        CALL_STUB("trips_stub", "@done") "jmp @done")

static const char enter_loop_text[] = BEGIN_LOOP
    "mov <left>(<slots>),%rax;mov <mark>(<slots>),%r11;mov %rax,<mark>(<slots>);sub %rax,%r11;" NOTE_R11;
static const char iterate_text[] = "subq $1,<left>(<slots>);jb @rare;@done:;" TICK_LOOP RARELY(
    CALL_STUB("sample_stub", "@done") "jmp @done");

#define ADD_TICKS "mov <trips>,%rax;shl $<state_bits>,%rax;add %rax,<clock>(<hub>);"
#define LEAVE_LOOP "mov <trips>,%r11;add %r11,<granted>(<slots>);" NOTE_R11

/* From an address to its cell, in r11. */
#define FIND_CELL                                                                          \
    "test <address>,<refused>(<hub>);jnz @rare;mov <address>,%rax;shr $<chunk_bits>,%rax;" \
    "mov <deltas>(<hub>,%rax,8),%rax;test %rax,%rax;jz @rare;lea (%rax,<address>,<scale>),%r11;"
/* From that cell, in rax, through the site's cache to its next value, in r10. */
#define FIND_NEXT                                                                       \
    "mov (%r11),%rax;mov %eax,%ecx;and <mask>(<slots>),%ecx;add <cache>(<slots>),%rcx;" \
    "@way:;imul $<state_scale>,%eax,%r10d;cmp <state>(<hub>,%rcx),%r10d;jne @miss;"     \
    "mov <from>(<hub>,%rcx),%r10;cmp (%r10),%rax;jb @miss;"                             \
    "mov <to>(<hub>,%rcx),%r10;cmp (%r10),%rax;jae @miss;"                              \
    "mov <next>(<hub>,%rcx),%r10d;or <clock>(<hub>),%r10;"
/* Falls through to the rare code that follows, once both ways have missed. */
#define TRY_OTHER_WAY ".subsection 1;@miss:;btc $<way_bit>,%rcx;jnc @way;"
#define ASK_RUNTIME "mov <address>,%r11;" CALL_STUB("access_stub", "@done")

static const char piece_text[] =
    FIND_CELL FIND_NEXT "mov %r10,(%r11);@done:;" TRY_OTHER_WAY RARELY(ASK_RUNTIME "jmp @done");

/* A cell that equals the one before has the same next value. Past the end of a chunk lie unused cells. */
static const char pieces_text[] =
    "test <count>,<count>;jz @done;@find:;" FIND_CELL "@other:;" FIND_NEXT
    "@same:;mov %r10,(%r11);dec <count>;jz @done;add $<step>,<address>;add $<stride>,%r11;"
    "cmp (%r11),%rax;je @same;jmp @other;@done:;" /* */
    TRY_OTHER_WAY RARELY(ASK_RUNTIME "add $<step>,<address>;dec <count>;jnz @find;jmp @done");

static_assert(sizeof(Transition) == 1 << WAY_BIT, "one bit of an offset picks the way");

#define IN_CACHE(member) offsetof(FullHub, empty_cache) + offsetof(Transition, member)

static const std::map<std::string, int64_t> layout = {
    {"head_hub", offsetof(FunctionHead, hub)},
    {"identity", offsetof(FunctionHead, identity)},
    {"head_idle", offsetof(FunctionHead, idle)},
    {"scratch", offsetof(FunctionHead, scratch)},
    {"clock", offsetof(Hub, clock)},
    {"call", offsetof(Hub, call)},
    {"thread", offsetof(Hub, thread)},
    {"enter_stub", HOOK(enter_stub)},
    {"access_stub", HOOK(access_stub)},
    {"trips_stub", HOOK(trips_stub)},
    {"sample_stub", HOOK(sample_stub)},
    {"callee", offsetof(CallSlot, callee)},
    {"call_slots", offsetof(CallSlot, slots)},
    {"state", IN_CACHE(state)},
    {"from", IN_CACHE(from)},
    {"to", IN_CACHE(to)},
    {"next", IN_CACHE(next)},
    {"tick", TICK},
    {"state_bits", STATE_BITS},
    {"state_scale", 1 << (32 - STATE_BITS)},
    {"chunk_bits", CHUNK_BITS},
    {"way_bit", WAY_BIT},
};

/* A statement in the making. Its outputs come before its inputs. */
struct Assembly : Asm {
    std::map<std::string, std::string> names;
};

static std::string next_operand(const Assembly &assembly)
{
    return "%" + std::to_string(vec_safe_length(assembly.outputs) + vec_safe_length(assembly.inputs));
}

static tree add_output(Assembly &assembly, const char *name, tree type)
{
    tree value = make_ssa_name(type);
    assembly.names[name] = next_operand(assembly);
    code_add_operand(assembly.outputs, "=&r", value);
    return value;
}

/* Under the name of an output, it is that register's first value. */
static void add_input(Assembly &assembly, const char *name, tree value)
{
    bool is_new = assembly.names.insert({name, next_operand(assembly)}).second;
    code_add_operand(assembly.inputs, is_new ? "r" : assembly.names[name].substr(1), value);
}

static void add_number(Assembly &assembly, const char *name, int64_t number)
{
    assembly.names[name] = std::to_string(number);
}

static void add_frame(Assembly &assembly, const Frame &frame, size_t index)
{
    add_input(assembly, "hub", frame.hub);
    add_input(assembly, "slots", frame.slots);
    add_number(assembly, "index", static_cast<int64_t>(index));
}

static std::string expand(const Assembly &assembly, const char *text)
{
    std::string result;
    while (*text) {
        char c = *text++;
        std::string name(text, c == '<' || c == '@' ? strspn(text, "abcdefghijklmnopqrstuvwxyz_") : 0);
        text += name.size() + (c == '<');
        if (c == '<')
            result += assembly.names.count(name) ? assembly.names.at(name) : std::to_string(layout.at(name));
        else if (c == '@')
            result += ".L" + name + "%=";
        else
            result.append(c == '%' ? 2 : 1, c);
    }
    return result;
}

static void finish(Code &code, Assembly assembly, const char *text)
{
    for (const char *name : {"rax", "rcx", "r10", "r11"})
        if (strstr(text, name) || strstr(text, "call "))
            code_add_clobber(assembly, name);
    code_add_asm(code, expand(assembly, text), assembly);
}

bool assembly_is_possible()
{
#ifdef __x86_64__
    for (int number : {AX_REG, CX_REG, R10_REG, R11_REG})
        if (global_regs[number])
            return false;
    return ix86_asm_dialect == ASM_ATT;
#else
    return false;
#endif
}

void assembly_enter(Code &code, Frame &frame, tree head)
{
    Assembly assembly;
    frame.hub = add_output(assembly, "hub", ptr_type_node);
    frame.slots = add_output(assembly, "slots", ptr_type_node);
    add_input(assembly, "head", code_word(code, head));
    finish(code, assembly, enter_text);
}

static Assembly loop_assembly(const Frame &frame, size_t loop)
{
    static const std::map<const char *, size_t> members = {
        {"entry", offsetof(LoopSlot, entry)},    {"iteration", offsetof(LoopSlot, iteration)},
        {"left", offsetof(LoopSlot, left)},      {"mark", offsetof(LoopSlot, mark)},
        {"least", offsetof(LoopSlot, least)},    {"span", offsetof(LoopSlot, span)},
        {"granted", offsetof(LoopSlot, granted)}};
    Assembly assembly;
    add_frame(assembly, frame, loop);
    size_t slot = probes_loop_word(&frame.info, loop) * sizeof(uint64_t);
    for (const auto &member : members)
        add_number(assembly, member.first, static_cast<int64_t>(slot + member.second));
    return assembly;
}

void assembly_enter_loop(Code &code, const Frame &frame, size_t loop, bool counts_itself)
{
    finish(code, loop_assembly(frame, loop), counts_itself ? BEGIN_LOOP : enter_loop_text);
}

void assembly_iterate(Code &code, const Frame &frame, size_t loop, bool counts_itself)
{
    finish(code, loop_assembly(frame, loop), counts_itself ? TICK_LOOP : iterate_text);
}

void assembly_leave_loop(Code &code, const Frame &frame, size_t loop, tree trips, bool has_ticked)
{
    Assembly assembly = loop_assembly(frame, loop);
    add_input(assembly, "trips", trips);
    finish(code, assembly, has_ticked ? LEAVE_LOOP : ADD_TICKS LEAVE_LOOP);
}

void assembly_pieces(Code &code, const Frame &frame, size_t site, unsigned plane, tree first, int64_t step,
                     tree count)
{
    Assembly assembly;
    bool is_one = integer_onep(count);
    if (!is_one) {
        add_output(assembly, "address", uint64_type_node);
        add_output(assembly, "count", uint64_type_node);
        add_input(assembly, "count", count);
    }
    add_input(assembly, "address", first);
    add_frame(assembly, frame, site);
    int64_t scale = static_cast<int64_t>(sizeof(uint64_t) >> plane);
    add_number(assembly, "scale", scale);
    add_number(assembly, "step", step);
    add_number(assembly, "stride", step * scale);
    add_number(assembly, "refused", static_cast<int64_t>(offsetof(Hub, refused) + plane * sizeof(uint64_t)));
    add_number(assembly, "deltas",
               static_cast<int64_t>(offsetof(FullHub, deltas) + plane * sizeof(FullHub::deltas[0])));
    size_t slot = probes_site_word(&frame.info, site) * sizeof(uint64_t);
    add_number(assembly, "cache", static_cast<int64_t>(slot + offsetof(SiteSlot, cache)));
    add_number(assembly, "mask", static_cast<int64_t>(slot + offsetof(SiteSlot, mask)));
    finish(code, assembly, is_one ? piece_text : pieces_text);
}
