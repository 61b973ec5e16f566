# Each top folder says how it is built in its own module.mk. build/ is laid out like an installed
# prefix, so that parrewrite finds the plugin, and the plugin the runtime, the same way in both.
ifeq ($(wildcard config.mk),)
$(error Run ./configure first)
endif
include config.mk

VERSION = 0.1.0
WARNINGS = -Wall -Wextra
# The plugin fits only the GCC that built it, so parrewrite builds users' programs with that one.
CONFIGURATION = -DCUTASK_VERSION='"$(VERSION)"' -DCUTASK_CC='"$(CC)"' -DCUTASK_CXX='"$(CXX)"' \
                -DCUTASK_LLVM_DIR='"$(LLVM_DIR)"'
C_FLAGS = -std=c11 -D_GNU_SOURCE $(CONFIGURATION) $(WARNINGS) -I$(srcdir)

# The files that match some patterns, named from the top of the source tree, and their objects.
sources = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$(1))))
objects = $(patsubst %,build/obj/%.o,$(call sources,$(1)))

.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all clean distclean check-sanitized
all:

include $(wildcard $(srcdir)/*/module.mk)
include $(srcdir)/.ci/lint.mk

$(call objects,*/*.c */*.cc */*/*.c): config.mk

check-sanitized: build/test-packages.stamp
	mkdir -p build/sanitized
	$(if $(PRIVATE_LIBOMP),cp -RP $(PRIVATE_LIBOMP) build/sanitized)
	cd build/sanitized && $(abspath $(srcdir))/configure --enable-sanitizers --with-llvm='$(LLVM_DIR)' \
	    CC='$(CC)' CXX='$(CXX)' CFLAGS='-O1 -g -fno-omit-frame-pointer'
	G_SLICE=always-malloc $(MAKE) -C build/sanitized check

clean:
	rm -rf build

distclean: clean
	$(if $(PRIVATE_LIBOMP),rm -rf $(PRIVATE_LIBOMP))
	rm -f config.mk config.log $(if $(filter-out .,$(srcdir)),Makefile)

-include $(shell find build/obj build/lint -name '*.d' 2>/dev/null)
