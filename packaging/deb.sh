#!/bin/sh
# deb.sh BUILD OUTPUT: makes a Debian package in the folder OUTPUT from a finished build.
set -eu
umask 022
root=$(cd "$(dirname "$0")/.." && pwd)
build=$(cd "$1" && pwd)
output=$(cd "$2" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# An installed tree works wherever it is put, so the build's prefix does not matter.
meson install -C "$build" --no-rebuild --quiet --strip --destdir "$work/staged"
tool=$(find staged -path '*/bin/tenure')
package=debian/tenure
mkdir -p $package/DEBIAN
mv "${tool%/bin/tenure}" $package/usr
gzip -9n $package/usr/share/man/man1/tenure.1
mv $package/usr/share/doc/tenure/LICENSE $package/usr/share/doc/tenure/copyright
gzip -9nc "$root/CHANGELOG.md" >$package/usr/share/doc/tenure/NEWS.gz
# Debian has libclang on the loader's own path.
patchelf --remove-rpath $package/usr/libexec/tenure/tenure-front

version=$($package/usr/bin/tenure --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The tenure authors} <${DEBEMAIL:-maintainers@tenure.invalid}>"
gzip -9n >$package/usr/share/doc/tenure/changelog.gz <<END
tenure ($version) unstable; urgency=medium

  * NEWS.gz has the changes of each version.

 -- $maintainer  $(date -R -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END
printf 'Source: tenure\n\nPackage: tenure\nArchitecture: any\n' >debian/control
libraries=$(find $package -type f \( -perm -u+x -o -name '*.so*' \) -exec dpkg-shlibdeps -O {} +)
# libclang needs the compiler's own headers, such as <stddef.h>, which are packaged apart.
clang=$(echo "$libraries" | sed 's/.*libclang1-\([0-9]*\).*/\1/')

find $package -type f -name '*.so*' -exec chmod a-x {} +
echo "libtenure ${version%%.*} tenure (>= $version)" >$package/DEBIAN/shlibs
(cd $package && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
echo 'activate-noawait ldconfig' >$package/DEBIAN/triggers
cat >$package/DEBIAN/control <<END
Package: tenure
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk $package/usr | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, libclang-common-$clang-dev, libc6-dev
Suggests: bear, git
Section: devel
Priority: optional
Description: Rust's memory model for C
 Finds leaks, uses after free, double frees and dangling pointers across a
 whole C project, proves ownership and borrow rules on annotated code, and
 shows how types are laid out. Includes libtenure and its headers.
END
deb=$output/tenure_${version}_$architecture.deb
dpkg-deb --root-owner-group --build $package "$deb" >/dev/null
echo "$deb"
