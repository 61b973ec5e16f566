# `make demo` and `make bench`.
EXAMPLES = $(srcdir)/benchsuite/programs/raytrace.c

.PHONY: demo
demo: all
	@rm -rf build/demo && mkdir -p build/demo && cp $(EXAMPLES) build/demo
	cd build/demo && ../bin/parrewrite auto --run '{} 60' --time '{} 800' raytrace.c -- -lm
