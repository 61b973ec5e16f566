# The HTML report's style sheet and script become two arrays in parrewrite.
PAGE = $(srcdir)/rewriter/report/page
PAGE_SCRIPTS = $(patsubst %,$(PAGE)/%.js,model elements charts summary details source graphs main)
REWRITER_OBJECTS += build/obj/rewriter/report/page.o

embed = echo 'const unsigned char $(1)[] = {' && cat $(2) | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g' && echo '0};'

build/obj/rewriter/report/page.o: $(PAGE)/style.css $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	{ $(call embed,page_style,$<) && $(call embed,page_script,$(PAGE_SCRIPTS)); } >$(@:.o=.c)
	$(CC) $(CFLAGS) -c $(@:.o=.c) -o $@

typecheck: $(if $(FILES),,build/lint/page.types)
build/lint/page.types: $(PAGE_SCRIPTS)
	$(call check_file,typecheck,tsc --allowJs --checkJs --strict --noEmit --target es2021 --typeRoots none $^)
