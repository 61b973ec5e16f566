AC_INIT([sim], [1])
AM_INIT_AUTOMAKE([foreign subdir-objects no-dependencies])
LT_INIT([disable-static])
AC_SUBST([SEED], [2654435761])
AC_CONFIG_FILES([Makefile include/seed.h])
AC_OUTPUT
