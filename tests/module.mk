# `make check` runs every Check suite, bats file and TAP script; `make check TESTS='tests/x.bats'` runs some.
UNIT_TESTS = $(patsubst $(srcdir)/%.c,build/%,$(wildcard $(srcdir)/tests/unit/*.c))
# Executables that print the Test Anything Protocol. A tests/*.mk file may add to these and to CHECK_NEEDS.
TAP_TESTS =
CHECK_NEEDS =
TESTS = $(UNIT_TESTS) $(wildcard $(srcdir)/tests/*.bats) $(TAP_TESTS)

# A test finds what was built on PATH and through these variables.
TEST_ENV = PATH="$(CURDIR)/build/bin:$$PATH" CUTASK_BUILD="$(CURDIR)/build" CUTASK_SOURCE="$(abspath $(srcdir))" \
	PKG_CONFIG_PATH="$(CURDIR)/build/lib/pkgconfig" LLVM_DIR="$(LLVM_DIR)" PYTHONDONTWRITEBYTECODE=1

include $(filter-out %/module.mk,$(wildcard $(srcdir)/tests/*.mk))

# The tests need far more packages than cutask does, so `configure --install-deps` leaves those until here.
build/test-packages.stamp: $(srcdir)/packaging/packages config.mk
	@$(if $(INSTALL_DEPS),CC='$(CC)' CXX='$(CXX)' LLVM_DIR='$(LLVM_DIR)' PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' \
	    $(srcdir)/packaging/packages.sh install check)
	@mkdir -p $(@D) && touch $@
CHECK_LIBS = $(shell PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' pkg-config --libs check)

build/obj/tests/%.c.o: $(srcdir)/tests/%.c | build/test-packages.stamp
	@mkdir -p $(@D)
	$(CC) $(REWRITER_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(UNIT_TESTS): build/tests/unit/%: build/obj/tests/unit/%.c.o build/obj/librewriter.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARY_LIBS) $(CHECK_LIBS) -o $@

# A program finds the warden and the shims beside its own folder.
build/tests/unit/workspace: | build/tests/lib
build/tests/lib: | all
	@mkdir -p $(@D) && ln -sfn ../lib $@

.PHONY: check
check: build/test-packages.stamp all $(filter $(UNIT_TESTS),$(TESTS)) $(CHECK_NEEDS)
	@$(TEST_ENV) $(srcdir)/tests/run.sh $(TESTS)
