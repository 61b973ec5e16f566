# What trials link into scratch builds of the user's program. None of it reaches a patch.
SHIMS = build/lib/cutask/libshims.a build/lib/cutask/timers.h build/lib/cutask/skew.so
# The last two flags keep the shims out of the sections that lie before the user's code, and would move it.
SHIM_FLAGS = $(C_FLAGS) -O2 -fPIC -fno-plt -fno-reorder-functions
SHIM_READERS = $(patsubst %,build/obj/shims/readers-%.o,openmp mpi cxx)

all: $(SHIMS)

build/obj/shims/%.c.o: $(srcdir)/shims/%.c
	@mkdir -p $(@D)
	$(CC) $(SHIM_FLAGS) -fvisibility=hidden -MMD -MP -c $< -o $@

$(SHIM_READERS): build/obj/shims/readers-%.o: $(srcdir)/shims/readers.c config.mk
	@mkdir -p $(@D)
	$(CC) $(SHIM_FLAGS) -fvisibility=hidden -DREADERS_$* -MMD -MP -c $< -o $@

build/lib/cutask/libshims.a: $(SHIM_READERS) \
    $(call objects,$(patsubst %,shims/%.c,clock delay rounding timers waits watch))
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

build/lib/cutask/timers.h: $(srcdir)/shims/timers.h
	@mkdir -p $(@D)
	cp $< $@

build/lib/cutask/skew.so: $(srcdir)/shims/skew.c
	@mkdir -p $(@D)
	$(CC) $(SHIM_FLAGS) -shared $< -o $@
