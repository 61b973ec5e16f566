# install, uninstall, dist and deb. parrewrite finds the plugin from its own place, so bin/ and lib/
# stay side by side under the prefix.
INSTALL = install
ROOT = $(DESTDIR)$(prefix)
PACKAGE = cutask-$(VERSION)

# LLVM's OpenMP runtime and Archer, for the race check: links to the system's, or a copy of the private ones.
# The links give the names that Fedora and conda lack: libgomp.so for libomp, and libarcher.so.
OMP_DIR = $(or $(PRIVATE_LIBOMP),$(LLVM_DIR))
OMP_FOLDER = build/lib/cutask/omp

# Installed files, as SOURCE:PLACE with the place under the prefix.
placed = $(foreach file,$(2),$(file):$(1)/$(notdir $(file)))
INSTALLED_PROGRAMS = build/bin/parrewrite:bin/parrewrite
INSTALLED_DATA = $(call placed,lib/cutask,$(filter-out $(OMP_FOLDER),$(wildcard build/lib/cutask/*))) \
                 $(call placed,share/man/man1,$(wildcard $(srcdir)/man/*.1)) \
                 $(call placed,share/man/man5,$(wildcard $(srcdir)/man/*.5)) \
                 $(call placed,share/man/man7,$(wildcard $(srcdir)/man/*.7)) \
                 $(call placed,share/doc/cutask,$(srcdir)/README.md $(srcdir)/CHANGELOG.md) \
                 $(call placed,share/doc/cutask/docs,$(wildcard $(srcdir)/docs/*.*)) \
                 $(call placed,share/cutask/examples,$(EXAMPLES)) \
                 $(srcdir)/packaging/completion.bash:share/bash-completion/completions/parrewrite
OWN_FOLDERS = lib/cutask share/cutask share/doc/cutask

# `gcc -fplugin=cutask.so` looks where dlopen does, and `-fplugin=cutask` in GCC's own folder.
SYSTEM_LINKS = /usr/lib/cutask.so $(GCC_PLUGIN_DIR)/cutask.so
INSTALLED_PLUGIN = $(prefix)/lib/cutask/cutask.so

install_files = for pair in $(2); do $(INSTALL) -D -m $(1) "$${pair%:*}" "$(ROOT)/$${pair\#\#*:}" || exit; done
write_pc = sed "s|@PREFIX@|$$(printf %s "$(1)" | sed 's/[&|]/\\&/g; s/ /\\\\ /g')|; s|@VERSION@|$(VERSION)|" \
           $(srcdir)/packaging/cutask.pc.in

.PHONY: install install-links uninstall dist deb
all: build/lib/pkgconfig/cutask.pc build/omp.stamp

build/omp.stamp: config.mk
	@mkdir -p $(dir $(OMP_FOLDER))
	rm -rf $(OMP_FOLDER)
ifdef PRIVATE_LIBOMP
	cp -RP "$$(realpath '$(PRIVATE_LIBOMP)/lib')" $(OMP_FOLDER)
else
	mkdir $(OMP_FOLDER)
	ln -s $(wildcard $(LIBOMP_DIR)/libomp.so* $(LIBOMP_DIR)/clang) $(OMP_FOLDER)
	ln -s libomp.so $(OMP_FOLDER)/libgomp.so
	ln -s $(firstword $(wildcard $(LIBOMP_DIR)/libarcher.so $(LIBOMP_DIR)/libarcher.so.*)) $(OMP_FOLDER)/libarcher.so
endif
	@touch $@

build/lib/pkgconfig/cutask.pc: $(srcdir)/packaging/cutask.pc.in
	@mkdir -p $(@D)
	@$(call write_pc,$(CURDIR)/build) >$@

install: all
	@$(call install_files,755,$(INSTALLED_PROGRAMS))
	@$(call install_files,644,$(INSTALLED_DATA))
	@rm -rf "$(ROOT)/lib/cutask/omp" && cp -RP $(OMP_FOLDER) "$(ROOT)/lib/cutask/omp"
	@chmod -f -R a+rX "$(ROOT)/lib/cutask"
	@$(call write_pc,$(prefix)) | $(INSTALL) -D -m 644 /dev/stdin "$(ROOT)/lib/pkgconfig/cutask.pc"
	@ln -sf cutask/cutask.so "$(ROOT)/lib/cutask.so"
	@echo "installed under $(ROOT)"
	@[ -n "$(DESTDIR)" ] || $(CC) -fplugin=cutask.so -fsyntax-only -xc /dev/null 2>/dev/null || printf '%s\n' \
	    "For a plain \`gcc -fplugin=cutask.so', run \`make install-links' as root, or add this to your profile:" \
	    '    export LD_LIBRARY_PATH="$(prefix)/lib/cutask$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH}"'

# The only files outside the prefix, and so a step of their own.
install-links: install
	for link in $(SYSTEM_LINKS); do \
	    mkdir -p "$(DESTDIR)$${link%/*}" && ln -sf "$(INSTALLED_PLUGIN)" "$(DESTDIR)$$link" || exit; \
	done

uninstall:
	@for link in $(SYSTEM_LINKS); do \
	    [ "$$(readlink "$(DESTDIR)$$link")" != "$(INSTALLED_PLUGIN)" ] || rm "$(DESTDIR)$$link" || exit; \
	done
	@for pair in $(INSTALLED_PROGRAMS) $(INSTALLED_DATA); do rm -f "$(ROOT)/$${pair##*:}" || exit; done
	@rm -f "$(ROOT)/lib/pkgconfig/cutask.pc" "$(ROOT)/lib/cutask.so"
	@rm -rf $(foreach folder,$(OWN_FOLDERS),"$(ROOT)/$(folder)")
	@echo "removed from $(ROOT)"

DISTRIBUTED = $(call sources,configure Makefile *.md COPYING LICENSE .ci .clang-* .gitignore common docs man) \
              $(dir $(call sources,*/module.mk))

dist:
	@mkdir -p build
	tar -C $(srcdir) --exclude=.cutask --owner=0 --group=0 --sort=name --transform='s|^|$(PACKAGE)/|S' \
	    -czf build/$(PACKAGE).tar.gz $(sort $(DISTRIBUTED:/=))

deb: all
	rm -rf build/deb
	$(MAKE) install-links DESTDIR=build/deb/debian/cutask prefix=/usr
	cd build/deb && CC='$(CC)' CXX='$(CXX)' VERSION=$(VERSION) LLVM_DIR='$(LLVM_DIR)' \
	    "$(abspath $(srcdir))/packaging/deb.sh" ..
