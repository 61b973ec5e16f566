PLUGIN = build/lib/cutask/cutask.so
PLUGIN_FLAGS = -std=gnu++14 -fno-rtti -fPIC $(CONFIGURATION) $(WARNINGS) -I$(srcdir) \
	-isystem $(GCC_PLUGIN_DIR)/include

all: $(PLUGIN)

build/obj/gccplugin/%.cc.o: $(srcdir)/gccplugin/%.cc
	@mkdir -p $(@D)
	$(CXX) $(PLUGIN_FLAGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(PLUGIN): $(call objects,gccplugin/*.cc common/*.c)
	@mkdir -p $(@D)
	$(CXX) -shared $(LDFLAGS) $^ -ljansson -o $@
