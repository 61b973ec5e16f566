# The tests that hand whole programs to parrewrite. docs/testing.md describes them.
HARNESS = $(TEST_ENV) $(srcdir)/tests/harness
TAP_TESTS += $(if $(wildcard $(srcdir)/tests/programs/*/*),$(srcdir)/tests/harness/programs.py)

.PHONY: check-programs
check-programs: all
	@$(HARNESS)/programs.py $(ARGS)
