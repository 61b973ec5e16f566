# `make format`, `make lint` and `make typecheck`. A stamp under build/lint/ marks each file that
# passed. FILES=... limits all three to some files or folders. The programs that tests and benchmarks
# hand to parrewrite are data, and keep their own styles.
CLANG_FORMAT = clang-format-14
CLANG_TIDY = clang-tidy-14

chosen = $(filter $(if $(FILES),$(FILES) $(addsuffix /%,$(FILES:/=)),%),$(call sources,$(1)))
stamps = $(patsubst %,build/lint/%.$(1),$(2))

PRODUCT_CODE = $(call chosen,common/*.[ch] runtime/*.[ch] runtime/*/*.[ch] shims/*.[ch] warden/*.[ch] gccplugin/*.cc gccplugin/*.h rewriter/*/*.[ch] \
                             benchsuite/driver/*.[ch])
TEST_CODE = $(call chosen,tests/unit/*.[ch] tests/harness/*.c)
CODE = $(PRODUCT_CODE) $(TEST_CODE)
SCRIPTS = $(call chosen,configure .ci/run packaging/*.sh packaging/*.bash tests/*.bats \
                        tests/*.bash tests/*.sh tests/slurm/*)
PAGES = $(call chosen,man/*.[1-9])

LINT_FLAGS = $(REWRITER_FLAGS)
LINT_COMPILER = $(CC)
build/lint/runtime/% build/lint/shims/% build/lint/warden/%: LINT_FLAGS = $(C_FLAGS)
build/lint/tests/%: LINT_FLAGS = $(REWRITER_FLAGS) -I$(srcdir)/tests
build/lint/tests/harness/%: LINT_FLAGS = $(C_FLAGS) -idirafter $(wildcard $(OMP_DIR)/lib/clang/*/include)
build/lint/gccplugin/%: LINT_FLAGS = $(PLUGIN_FLAGS)
build/lint/gccplugin/%: LINT_COMPILER = $(CXX)

.PHONY: format lint typecheck
format:
	$(if $(strip $(CODE)),cd $(srcdir) && $(CLANG_FORMAT) -i $(CODE))

lint: $(call stamps,format,$(CODE)) $(call stamps,shell,$(SCRIPTS)) $(call stamps,man,$(PAGES)) \
      $(call stamps,tidy,$(filter-out %.h,$(CODE)))

typecheck: $(call stamps,types,$(filter-out %.h,$(PRODUCT_CODE)))

# Runs a check on the first prerequisite, and stamps it.
define check_file
@echo '$(1) $<'
@mkdir -p $(@D)
@$(2)
@touch $@
endef

build/lint/%.format: $(srcdir)/% $(srcdir)/.clang-format
	$(call check_file,format,$(CLANG_FORMAT) --dry-run --Werror $<)

build/lint/%.shell: $(srcdir)/%
	$(call check_file,shellcheck,shellcheck --external-sources --source-path=SCRIPTDIR $<)

build/lint/%.man: $(srcdir)/%
	$(call check_file,mandoc,mandoc -T lint -W warning $<)

build/lint/%.tidy: $(srcdir)/% $(srcdir)/.clang-tidy
	$(call check_file,tidy,$(LINT_COMPILER) $(LINT_FLAGS) -MM -MP -MT $@ -MF $@.d $< && \
	    $(CLANG_TIDY) --quiet $< -- $(LINT_FLAGS) -fno-caret-diagnostics)

build/lint/%.types: $(srcdir)/%
	$(call check_file,typecheck,$(LINT_COMPILER) $(LINT_FLAGS) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $@.d $<)
