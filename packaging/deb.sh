#!/bin/sh
# deb.sh FOLDER: packs the tree installed in debian/cutask into a Debian package in FOLDER.
# `make deb` runs it, with CC, CXX, LLVM_DIR and VERSION set.
set -eu
root=debian/cutask
major=$($CC -dumpversion | cut -d. -f1)

strip --strip-unneeded "$root/usr/bin/parrewrite" "$root"/usr/lib/cutask/*.so
find "$root/usr/share/man" -type f -exec gzip -9n {} +

# The plugin takes its symbols from the compiler that loads it, so unresolved ones are no fault.
echo "Source: cutask" >debian/control
libraries=$(dpkg-shlibdeps -O --warnings=0 "$root/usr/bin/parrewrite" "$root"/usr/lib/cutask/*.so)

# A private libomp is inside the package.
libomp=
[ ! -L "$root/usr/lib/cutask/omp/libarcher.so" ] || libomp=", libomp-${LLVM_DIR##*-}-dev"

mkdir -p "$root/DEBIAN"
cat >"$root/DEBIAN/control" <<END
Package: cutask
Version: $VERSION
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-The cutask project}${DEBEMAIL:+ <$DEBEMAIL>}
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root" | cut -f1)
Depends: ${libraries#*=}, gcc, g++, gcc-$major, g++-$major, libclang-common-${LLVM_DIR##*-}-dev$libomp, bubblewrap
Recommends: bubblewrap (>= 0.11), gnuplot-nox | gnuplot, graphviz, patch
Description: turns a sequential C program into a measured OpenMP patch
 A GCC plugin profiles the program's dependences. From that profile, parrewrite
 writes a small OpenMP patch, builds it, compares its results, checks it for
 races and times it.
END
dpkg-deb --root-owner-group --build "$root" "$1"
