# The parent of each build and run. It needs only libc, since it also runs on a launcher's nodes.
all: build/lib/cutask/warden

build/obj/warden/%.c.o: $(srcdir)/warden/%.c
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -O2 -MMD -MP -c $< -o $@

build/lib/cutask/warden: $(call objects,warden/*.c)
	@mkdir -p $(@D)
	$(CC) $^ -o $@
