AM_CPPFLAGS = -Iinclude -I$(srcdir)/include
lib_LTLIBRARIES = libfill.la
libfill_la_SOURCES = lib/fill.c
noinst_LTLIBRARIES = libdigest.la
libdigest_la_SOURCES = lib/digest.c
bin_PROGRAMS = sim
sim_SOURCES = app/main.c
sim_LDADD = libfill.la libdigest.la
