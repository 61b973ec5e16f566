# What trials link into scratch builds of the user's program. None of it reaches a patch.
SHIMS = build/lib/cutask/libshims.a build/lib/cutask/timers.h build/lib/cutask/skew.so \
	build/lib/cutask/idle.so
# The last two flags keep the shims out of the sections that lie before the user's code, and would move it.
SHIM_FLAGS = $(C_FLAGS) -O2 -fPIC -fno-plt -fno-reorder-functions

all: $(SHIMS)

build/obj/shims/%.c.o: $(srcdir)/shims/%.c
	@mkdir -p $(@D)
	$(CC) $(SHIM_FLAGS) -fvisibility=hidden -MMD -MP -c $< -o $@

build/lib/cutask/libshims.a: $(call objects,$(patsubst %,shims/%.c,clock delay readers rounding seeds skips started timers waits watch wtime))
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

build/lib/cutask/timers.h: $(srcdir)/shims/timers.h
	@mkdir -p $(@D)
	cp $< $@

build/lib/cutask/skew.so build/lib/cutask/idle.so: build/lib/cutask/%.so: $(srcdir)/shims/%.c
	@mkdir -p $(@D)
	$(CC) $(SHIM_FLAGS) -shared $< -o $@
