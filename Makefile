# Each top folder says how it is built in its own module.mk. build/ is laid out like an installed
# prefix, so that parrewrite finds the plugin, and the plugin the runtime, the same way in both.
include config.mk

VERSION = 0.1.0
WARNINGS = -Wall -Wextra
C_FLAGS = -std=c11 -D_GNU_SOURCE -DCUTASK_VERSION='"$(VERSION)"' $(WARNINGS) -I$(srcdir)

# The objects for the sources that match a pattern.
objects = $(patsubst $(srcdir)/%,build/obj/%.o,$(wildcard $(addprefix $(srcdir)/,$(1))))

.PHONY: all clean
all:

include $(wildcard $(srcdir)/*/module.mk)

clean:
	rm -rf build

-include $(shell find build/obj -name '*.d' 2>/dev/null)
