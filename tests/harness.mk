# The tests that hand whole programs to parrewrite. docs/testing.md describes them.
HARNESS = $(TEST_ENV) $(srcdir)/tests/harness
TAP_TESTS += $(addprefix $(srcdir)/tests/harness/,programs.py generated.py oracle.py)

.PHONY: check-programs
check-programs: all
	@$(HARNESS)/programs.py $(ARGS)

# The long forms. ARGS passes options, such as --seed.
.PHONY: check-generated check-oracle check-csmith check-tsvc
check-generated: all
	@$(HARNESS)/generated.py --count 2000 --batch 100 $(ARGS)

check-oracle: all
	@$(HARNESS)/oracle.py --count 500 $(ARGS)

check-csmith check-tsvc: check-%: all
	@$(HARNESS)/$*.py $(ARGS)
