CFLAGS = -O2 -Wall -Iinclude -fPIC

sim: app/main.o libdigest.a libfill.so
	$(CC) $(LDFLAGS) app/main.o libdigest.a -L. -lfill -Wl,-rpath,'$$ORIGIN' -o $@

libfill.so: lib/fill.o
	$(CC) $(LDFLAGS) -shared $^ -o $@

libdigest.a: lib/digest.o
	$(AR) rcs $@ $^

app/main.o lib/fill.o lib/digest.o: include/seed.h

include/seed.h: include/seed.h.in
	sed s/@SEED@/2654435761/ $< >$@
