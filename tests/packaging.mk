# The plugin loads only into the GCC that built it.
check: export CC := $(CC)
check: export CXX := $(CXX)
CHECK_NEEDS += $(BENCH)
