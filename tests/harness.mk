# The tests that hand whole programs to parrewrite. docs/testing.md describes them.
HARNESS = $(TEST_ENV) $(srcdir)/tests/harness
TAP_TESTS += $(addprefix $(srcdir)/tests/harness/,programs.py generated.py crossed.py properties.py \
    oracle.py unchanged.py damage.py)

.PHONY: check-programs
check-programs: all
	@$(HARNESS)/programs.py $(ARGS)

# The long forms. ARGS passes options, such as --seed.
.PHONY: check-generated check-clang check-oracle check-unchanged check-damage check-slurm check-csmith check-tsvc
check-generated: all
	@$(HARNESS)/generated.py --count 2000 --batch 100 $(ARGS)

check-clang: all
	@$(HARNESS)/generated.py --clang --count 500 --batch 100 $(ARGS)

check-oracle: all
	@$(HARNESS)/oracle.py --count 500 $(ARGS)

check-unchanged: all
	@$(HARNESS)/unchanged.py csmith --count 500 $(ARGS)
	@$(HARNESS)/unchanged.py torture $(ARGS)

check-damage: all
	@$(HARNESS)/damage.py --count 5000 $(ARGS)

check-slurm: export CC := $(CC)
check-slurm: all
	@$(TEST_ENV) $(srcdir)/tests/slurm/cluster.sh bats $(srcdir)/tests/slurm/launcher.bats

check-csmith check-tsvc: check-%: all
	@$(HARNESS)/$*.py $(ARGS)

.PHONY: check-crossed check-properties
check-crossed: all
	@$(HARNESS)/crossed.py --count 5000 $(ARGS)

check-properties: all
	@$(HARNESS)/properties.py --count 600 $(ARGS)
