#!/bin/sh
# Unpack Debian's Python and PostgreSQL manuals, which tests and benchmarks use as real sites.
# The figures in tests/support.py are those of the versions named here. Where Debian has moved on,
# its current version is taken, and tests check it against the reference implementation alone.
set -eu

folder=${1:-.cache/manuals}
mkdir -p "$folder"
cd "$folder"
for wanted in python3.11-doc=3.11.2-6+deb12u9 postgresql-doc-15=15.20-0+deb12u1; do
    package=${wanted%%=*}
    [ -e "$package.unpacked" ] && continue
    if apt-get download -qq "$wanted" 2>/dev/null; then
        touch "$package.pinned"
    else
        apt-get download -qq "$package"
    fi
    dpkg-deb -x "${package}"_*.deb .
    rm "${package}"_*.deb
    touch "$package.unpacked"
done
