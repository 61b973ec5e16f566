# What trials link into scratch builds of the user's program. None of it reaches a patch.
PROBES = build/lib/cutask/libprobes.a build/lib/cutask/timers.h build/lib/cutask/skew.so
PROBE_FLAGS = $(C_FLAGS) -O2 -fPIC

all: $(PROBES)

build/obj/probes/%.c.o: $(srcdir)/probes/%.c
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) -fvisibility=hidden -MMD -MP -c $< -o $@

build/lib/cutask/libprobes.a: $(call objects,probes/delay.c probes/timers.c probes/watch.c)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

build/lib/cutask/timers.h: $(srcdir)/probes/timers.h
	@mkdir -p $(@D)
	cp $< $@

build/lib/cutask/skew.so: $(srcdir)/probes/skew.c
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) -shared $< -o $@
