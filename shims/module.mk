# What trials link into scratch builds of the user's program. None of it reaches a patch.
SHIMS = build/lib/cutask/libshims.a build/lib/cutask/timers.h build/lib/cutask/skew.so
SHIM_FLAGS = $(C_FLAGS) -O2 -fPIC

all: $(SHIMS)

build/obj/shims/%.c.o: $(srcdir)/shims/%.c
	@mkdir -p $(@D)
	$(CC) $(SHIM_FLAGS) -fvisibility=hidden -MMD -MP -c $< -o $@

build/lib/cutask/libshims.a: $(call objects,shims/delay.c shims/timers.c shims/watch.c)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

build/lib/cutask/timers.h: $(srcdir)/shims/timers.h
	@mkdir -p $(@D)
	cp $< $@

build/lib/cutask/skew.so: $(srcdir)/shims/skew.c
	@mkdir -p $(@D)
	$(CC) $(SHIM_FLAGS) -shared $< -o $@
