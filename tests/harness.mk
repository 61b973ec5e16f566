# The tests that hand whole programs to parrewrite. docs/testing.md describes them.
HARNESS = $(TEST_ENV) $(srcdir)/tests/harness
TAP_TESTS += $(if $(wildcard $(srcdir)/tests/programs/*/*),$(srcdir)/tests/harness/programs.py)

.PHONY: check-programs
check-programs: all
	@$(HARNESS)/programs.py $(ARGS)

# The long forms. ARGS passes options, such as --seed.
.PHONY: check-generated check-csmith check-tsvc
check-generated: all
	@$(HARNESS)/generated.py --count 2000 --batch 100 $(ARGS)

check-csmith check-tsvc: check-%: all
	@$(HARNESS)/$*.py $(ARGS)
