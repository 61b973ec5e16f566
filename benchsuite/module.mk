# `make demo`, `make bench`, and the other benchmarks; see docs/benchmarks.md.
BENCH = build/benchsuite/bench
EXAMPLES = $(srcdir)/benchsuite/programs/raytrace.c $(wildcard $(srcdir)/benchsuite/templates/*.c)

build/obj/benchsuite/%.c.o: $(srcdir)/benchsuite/%.c
	@mkdir -p $(@D)
	$(CC) $(REWRITER_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BENCH): $(call objects,benchsuite/driver/*.c) build/obj/librewriter.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

.PHONY: demo bench bench-profiler bench-analysis bench-tune bench-variants
demo: all
	@rm -rf build/demo && mkdir -p build/demo && cp $(srcdir)/benchsuite/programs/raytrace.c build/demo
	cd build/demo && ../bin/parrewrite auto --run '{} 60' --time '{} 1500' raytrace.c -- -lm

bench-tune: ROWS = uneven columns channels
bench-tune: BENCH_MODE = --tune --no-baselines
bench bench-tune: all $(BENCH)
	PATH="$(CURDIR)/build/bin:$$PATH" $(BENCH) $(BENCH_MODE) $(BENCH_FLAGS) $(srcdir)/benchsuite build/$@ $(ROWS)

bench-profiler: all
	PKG_CONFIG_PATH="$(CURDIR)/build/lib/pkgconfig" CC="$(CC)" python3 $(srcdir)/benchsuite/profiler/cost.py $(ROWS)

bench-analysis: all
	$(TEST_ENV) python3 $(srcdir)/benchsuite/profiler/scaling.py $(FILES)

bench-variants: all
	build/bin/parrewrite variants $(addprefix $(srcdir)/benchsuite/templates/,wz_basic.c wz_fission.c) \
	    --driver $(srcdir)/benchsuite/templates/wz_driver.c --sizes 600,800,1000 --threads 1,2 \
	    --operations '2*n^3/3' --out build/variants --fresh
