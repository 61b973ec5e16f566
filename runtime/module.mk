RUNTIME = build/lib/cutask/libcutask-rt.so
RUNTIME_OBJECTS = $(call objects,runtime/*.c common/*.c)
# Every profiled program loads the runtime, so it is always optimized and never sanitized.
RUNTIME_FLAGS = $(C_FLAGS) -O2 -fPIC -fvisibility=hidden -fno-sanitize=all -fno-stack-protector
RUNTIME_LINK = $(CC) -shared $(LDFLAGS) -fno-sanitize=all -Wl,-z,now,-z,nodelete

# Inline probes reach these files without saving a vector register. They must use none, nor call anything
# in libc that does.
INTEGER_SOURCES = $(addprefix runtime/,blocks.c contexts.c dependences.c loops.c memory.c shadow.c sites.c \
	states.c stubs.c threads.c units.c)
INTEGER_FLAGS := -fno-builtin -fno-tree-loop-distribute-patterns \
	$(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),-mgeneral-regs-only)
$(call objects,$(INTEGER_SOURCES)): RUNTIME_FLAGS += $(INTEGER_FLAGS)

all: $(RUNTIME)

build/obj/runtime/%.c.o: $(srcdir)/runtime/%.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(RUNTIME_FLAGS) -MMD -MP -c $< -o $@

$(RUNTIME): $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	$(RUNTIME_LINK) $^ -o $@
