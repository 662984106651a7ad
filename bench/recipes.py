"""The Debian 12 source packages that the checker is measured on, and how to configure each.

A script runs in the unpacked source and compiles nothing but configure probes and code
generators. It has commands of its own, defined in corpus.py: `with_cmake OPTIONS`,
`with_meson OPTIONS`, `with_make TARGETS` and, for an extension, `with_python FILES -- FLAGS`.
"""
from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    package: str
    keep: str  # a regular expression for the paths of the files to check
    script: str
    needs: str = ""  # Debian packages, beyond those that all recipes get
    flags: str = ""  # a regular expression for the flags that it needs beyond the usual ones


CONFIGURE = "./configure CFLAGS=-O0 --disable-dependency-tracking"
STATIC = f"{CONFIGURE} --disable-shared"

CORE = {
    "cjson": Recipe("cjson", r"cJSON(_Utils)?\.c",
                    "with_cmake -DENABLE_CJSON_UTILS=ON -DENABLE_CJSON_TEST=OFF"),
    "lua": Recipe("lua5.4", "src/.*", """cd src
        echo '#define DEB_HOST_MULTIARCH "x86_64-linux-gnu"' > lua5.4-deb-multiarch.h
        with_make o LIBTOOL=libtool MYCFLAGS= SYSCFLAGS=-DLUA_USE_LINUX""", "libtool-bin"),
    "libuv": Recipe("libuv1", "src/.*", "with_cmake -DBUILD_TESTING=OFF -DLIBUV_BUILD_TESTS=OFF"),
    "jq": Recipe("jq", "src/(?!jq_test|inject_errors).*", f"""autoreconf -fi
        {STATIC} --disable-maintainer-mode --disable-docs --disable-valgrind
        make src/builtin.inc src/version.h
        with_make jq""", "libonig-dev"),
    "tmux": Recipe("tmux", ".*", f"{CONFIGURE}; with_make tmux", "libevent-dev libncurses-dev"),
    "sqlite": Recipe("sqlite3", r"src/(?!test).*|parse\.c|opcodes\.c", """
        ./configure --disable-amalgamation --disable-tcl --disable-shared
        make sqlite3.h parse.c opcodes.h opcodes.c keywordhash.h
        with_make libsqlite3.la""", "tcl zlib1g-dev libreadline-dev"),
}

TUNING = {
    "jansson": Recipe("jansson", "src/.*", f"autoreconf -fi; {STATIC}; with_make -C src"),
    "libyaml": Recipe("libyaml", "src/.*", "with_cmake -DBUILD_TESTING=OFF"),
    "htop": Recipe("htop", ".*", f"autoreconf -fi; {CONFIGURE}; with_make", "libncurses-dev"),
    "redis": Recipe("redis", "src/.*", """cd src
        sh mkreleasehdr.sh
        with_make redis-server redis-cli redis-benchmark MALLOC=libc USE_SYSTEM_JEMALLOC=no"""),
    "git": Recipe("git", r"(?!t/).*", """
        with_make git NO_CURL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_OPENSSL=1""", "zlib1g-dev"),
    "libxml2": Recipe("libxml2", r"[^/]*", f"""autoreconf -fi; {STATIC} --without-python
        with_make libxml2.la""", "zlib1g-dev"),
    "libevent": Recipe("libevent", r"[^/]*", f"""autoreconf -fi
        {STATIC} --disable-samples --disable-libevent-regress; with_make""", "libssl-dev"),
    "openssh": Recipe("openssh", ".*", "autoreconf -fi; ./configure CFLAGS=-O0; with_make ssh sshd",
                      "libssl-dev zlib1g-dev"),
}

# Each of these was held out once. Its false alarms then shaped the rules.
WIDER = {
    "json-c": Recipe("json-c", r"[^/]*", "with_cmake -DBUILD_TESTING=OFF"),
    "libzip": Recipe("libzip", "lib/.*", "with_cmake -DBUILD_REGRESS=OFF -DBUILD_DOC=OFF",
                     "zlib1g-dev"),
    "libssh": Recipe("libssh", "src/.*", "with_cmake -DWITH_EXAMPLES=OFF -DWITH_GSSAPI=OFF",
                     "libssl-dev zlib1g-dev"),
    "mandoc": Recipe("mdocml", r"(?!test-).*",
                     "echo CC=cc > configure.local; ./configure; with_make mandoc", "zlib1g-dev"),
    "nano": Recipe("nano", "src/.*", f"{CONFIGURE}; with_make -C lib; with_make -C src",
                   "libncurses-dev"),
    "kmod": Recipe("kmod", "(libkmod|shared|tools)/.*", f"""touch libkmod/docs/gtk-doc.make
        GTKDOCIZE=true autoreconf -fi; {CONFIGURE} --disable-manpages; with_make"""),
    "pkgconf": Recipe("pkgconf", "(libpkgconf|cli)/.*", f"autoreconf -fi; {STATIC}; with_make"),
    "tinyproxy": Recipe("tinyproxy", "src/.*", f"""autoreconf -fi
        {CONFIGURE} --disable-manpage-support; with_make -C src"""),
    "memcached": Recipe("memcached", ".*", f"{CONFIGURE} --disable-docs; with_make memcached",
                        "libevent-dev"),
    "make": Recipe("make-dfsg", "src/.*", f"""autoreconf -fi; {CONFIGURE} --disable-nls
        with_make -C lib; with_make make""", "autopoint"),
    "file": Recipe("file", "src/.*", f"autoreconf -fi; {STATIC}; with_make -C src", "zlib1g-dev"),
    "libusb": Recipe("libusb-1.0", "libusb/.*", f"{STATIC} --disable-udev; with_make -C libusb"),
    "libgit2": Recipe("libgit2", "src/(libgit2|util)/.*",
                      "with_cmake -DBUILD_TESTS=OFF -DBUILD_CLI=OFF -DREGEX_BACKEND=regcomp "
                      "-DUSE_HTTP_PARSER=system -DUSE_NTLMCLIENT=OFF",
                      "libssl-dev zlib1g-dev libhttp-parser-dev"),
    "curl": Recipe("curl", "(lib|src)/.*", """with_cmake -DBUILD_TESTING=OFF -DENABLE_MANUAL=OFF \\
        -DCURL_USE_LIBPSL=OFF -DCURL_USE_LIBSSH2=OFF""", "libssl-dev zlib1g-dev"),
    "rsync": Recipe("rsync", r"[^/]*|lib/.*", f"""mkdir -p zlib popt
        touch zlib/dummy.in popt/dummy.in
        {CONFIGURE} --disable-xxhash --disable-zstd --disable-lz4 --disable-md2man \\
            --disable-openssl --with-included-zlib=no
        with_make rsync""", "zlib1g-dev libpopt-dev"),
    "libarchive": Recipe("libarchive", "(libarchive|libarchive_fe|tar|cpio|cat)/[^/]*",
                         "with_cmake -DENABLE_TEST=OFF", "zlib1g-dev libssl-dev libbz2-dev "
                         "liblzma-dev libzstd-dev liblz4-dev libxml2-dev libacl1-dev"),
    "dropbear": Recipe("dropbear", r"(?!cli-)[^/]*", f"{CONFIGURE}; with_make dropbear",
                       "zlib1g-dev"),
    "screen": Recipe("screen", ".*", f"autoreconf -fi; {CONFIGURE}; with_make screen",
                     "libncurses-dev"),
    "expat": Recipe("expat", "expat/(lib|xmlwf)/.*", """cmake -S expat -B ../build \\
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DEXPAT_BUILD_TESTS=OFF -DEXPAT_BUILD_DOCS=OFF
        sed -i "s/^#define XML_DTD$/& 1/" ../build/expat_config.h"""),
    "wget": Recipe("wget", "src/.*|lib/x.*", f"""autoreconf -fi
        {CONFIGURE} --with-ssl=openssl --disable-nls; with_make -C lib; with_make -C src""",
                   "libssl-dev zlib1g-dev autopoint autoconf-archive"),
    "mutt": Recipe("mutt", ".*", f"""autoreconf -fi
        {CONFIGURE} --enable-imap --enable-pop --enable-smtp --disable-doc --disable-nls
        make keymap_defs.h version.h reldate.h; with_make -C imap; with_make mutt""",
                   "libncurses-dev autopoint"),
    "lighttpd": Recipe("lighttpd", r"src/(?!t/|lemon).*", "with_cmake -DWITH_PCRE2=OFF",
                       "zlib1g-dev"),
    "vim": Recipe("vim", r"src/(?!xxd).*", f"""cd src; {CONFIGURE} --enable-gui=no --without-x
        make auto/osdef.h; with_make vim""", "libncurses-dev"),
    "sudo": Recipe("sudo", r"(src|lib/util|plugins/sudoers)/(?!regress).*", """
        ./configure CFLAGS=-O0 --without-pam --disable-nls --disable-log-server
        with_make"""),
    "libtiff": Recipe("tiff", "libtiff/.*", "with_cmake", "zlib1g-dev"),
    "openvpn": Recipe("openvpn", "src/openvpn/.*", f"""autoreconf -fi
        {CONFIGURE} --disable-lzo --disable-lz4 --disable-dco --disable-plugin-auth-pam
        with_make -C src/openvpn""", "libssl-dev libcap-ng-dev"),
    "dnsmasq": Recipe("dnsmasq", "src/.*", "with_make"),
    "less": Recipe("less", r"(?!lesskey\.|lessecho).*", f"{CONFIGURE}; with_make less",
                   "libncurses-dev"),
    "libpcap": Recipe("libpcap", r"[^/]*", """with_cmake -DDISABLE_DBUS=ON -DDISABLE_RDMA=ON
        make -C ../build SerializeTarget"""),
    "c-ares": Recipe("c-ares", "src/lib/.*", "with_cmake"),
    "hiredis": Recipe("hiredis", r"(?!test).*", "with_make static"),
    "mosquitto": Recipe("mosquitto", "(src|lib)/.*", "with_make -C src mosquitto",
                        "libssl-dev uthash-dev"),
    "procps": Recipe("procps", "library/[^/]*|src/top/.*", f"""autoreconf -fi
        {STATIC} --disable-nls; with_make""", "libncurses-dev autopoint"),
    "gawk": Recipe("gawk", r"[^/]*", f"""touch doc/gawk.texi doc/gawkinet.texi doc/gawkworkflow.texi
        touch doc/pm-gawk.texi; autoreconf -fi || true; {CONFIGURE} --disable-nls
        with_make -C support; with_make gawk""", "autopoint"),
    "fontconfig": Recipe("fontconfig", "src/.*", f"""autoreconf -fi
        {STATIC} --disable-docs --disable-nls; with_make -C fc-case; with_make -C fc-lang
        with_make -C src""", "libfreetype-dev libexpat1-dev gperf uuid-dev autopoint"),
    "ldns": Recipe("ldns", r"[^/]*", f"{STATIC} --disable-dane; with_make lib", "libssl-dev"),
    "chrony": Recipe("chrony", r"[^/]*", "./configure; with_make chronyd"),
    "libpng": Recipe("libpng1.6", r"png(?!test)[^/]*", f"""autoreconf -fi; {STATIC}
        make pnglibconf.h; with_make libpng16.la""", "zlib1g-dev"),
    "libssh2": Recipe("libssh2", "src/.*", "with_cmake -DBUILD_EXAMPLES=OFF -DBUILD_TESTING=OFF",
                      "libssl-dev zlib1g-dev"),
    "tar": Recipe("tar", "src/.*|gnu/x.*", f"""FORCE_UNSAFE_CONFIGURE=1 {CONFIGURE} --disable-nls
        with_make -C gnu; with_make -C lib; with_make -C src"""),
    "popt": Recipe("popt", "src/.*", f"autoreconf -fi; {STATIC} --disable-nls; with_make -C src",
                   "autopoint"),
    "pciutils": Recipe("pciutils", r"(?!example).*", "make lib/config.h; with_make lspci"),
    "libmicrohttpd": Recipe("libmicrohttpd", "src/microhttpd/.*", f"""autoreconf -fi
        {STATIC} --disable-https --disable-doc; with_make -C src/microhttpd""", "autopoint"),
    "libgd": Recipe("libgd2", "src/gd.*", "with_cmake -DENABLE_CPP=OFF"),
    "libsndfile": Recipe("libsndfile", "src/.*", """with_cmake -DBUILD_PROGRAMS=OFF \\
        -DBUILD_EXAMPLES=OFF -DBUILD_TESTING=OFF -DENABLE_EXTERNAL_LIBS=OFF -DENABLE_MPEG=OFF"""),
    "shadow": Recipe("shadow", "(lib|libmisc)/.*", f"""autoreconf -fi
        {STATIC} --disable-nls --without-selinux; with_make -C lib; with_make -C libmisc""",
                     "autopoint"),
    "e2fsprogs": Recipe("e2fsprogs", "lib/ext2fs/(?!gen_crc).*", """./configure CFLAGS=-O0
        make subs; make -C lib/et; make -C lib/ext2fs ext2_err.h crc32c_table.h
        with_make -C lib/ext2fs""", "libblkid-dev uuid-dev"),
    "unbound": Recipe("unbound", r"(?!testcode|smallapp).*", f"""{STATIC}
        make util/configlexer.c util/configparser.c; with_make unbound""",
                      "libssl-dev libexpat1-dev"),
    "haproxy": Recipe("haproxy", "src/.*", "with_make haproxy TARGET=linux-glibc"),
    "bash": Recipe("bash", r"[^/]*", f"""{CONFIGURE} --without-bash-malloc --disable-nls
        make version.h signames.h builtins/builtext.h pathnames.h; with_make bash
        echo "#define PIPESIZE 65536" > builtins/pipesize.h""",
                   "libncurses-dev"),
    "nghttp2": Recipe("nghttp2", "lib/.*", "with_cmake -DENABLE_LIB_ONLY=ON"),
    "libwebp": Recipe("libwebp", "(src|imageio)/.*", "with_cmake", "libpng-dev"),
    "cpio": Recipe("cpio", "src/(?!mt).*|gnu/x.*", f"""{CONFIGURE} --disable-nls
        with_make -C gnu; with_make -C lib; with_make -C src"""),
    "dash": Recipe("dash", "src/(?!mk).*", f"""autoreconf -fi; {CONFIGURE}
        make -C src builtins.h nodes.h syntax.h token.h; with_make -C src"""),
    "tcpdump": Recipe("tcpdump", r"[^/]*", "with_cmake", "libpcap-dev"),
    "libxslt": Recipe("libxslt", "lib(e?xslt)/.*", f"""autoreconf -fi
        {STATIC} --without-python --without-crypto; with_make""", "libxml2-dev"),
    "flac": Recipe("flac", "src/(libFLAC|flac|share)/.*", """with_cmake -DWITH_OGG=OFF \\
        -DBUILD_CXXLIBS=OFF -DBUILD_DOCS=OFF -DINSTALL_MANPAGES=OFF -DBUILD_TESTING=OFF"""),
    "cups": Recipe("cups", "cups/(?!test).*", "./configure CFLAGS=-O0; with_make -C cups libs",
                   "zlib1g-dev libgnutls28-dev"),
    "util-linux": Recipe("util-linux", "(libmount|libblkid|libsmartcols)/src/.*|lib/.*", f"""
        {STATIC} --disable-nls --without-python
        with_make libmount.la libblkid.la libsmartcols.la"""),
    "alsa": Recipe("alsa-lib", "src/.*",
                   f"autoreconf -fi; {CONFIGURE} CPPFLAGS=-DPIC; with_make"),
    "gnupg": Recipe("gnupg2", "(g10|common)/(?!t-).*", f"""{CONFIGURE} --disable-nls --disable-doc
        with_make -C common; with_make -C g10""",
                    "libgcrypt20-dev libassuan-dev libksba-dev libnpth0-dev zlib1g-dev"),
    "libxkbcommon": Recipe("libxkbcommon", "src/.*", """meson setup ../build -Denable-x11=false \\
        -Denable-wayland=false -Denable-docs=false -Denable-xkbregistry=false
        ninja -C ../build libxkbcommon.so.0.0.0.p/parser.c"""),
    "nginx": Recipe("nginx", "src/.*", "./configure --without-http_rewrite_module; with_make",
                    "zlib1g-dev"),
    "ncurses": Recipe("ncurses", "(ncurses|form|menu|progs)/.*", """
        ./configure CFLAGS=-O0 --without-cxx --without-ada; make sources; with_make"""),
    "acl": Recipe("acl", "(libacl|libmisc|tools)/.*", f"{STATIC} --disable-nls; with_make",
                  "libattr1-dev"),
    "libjpeg": Recipe("libjpeg-turbo", r"[^/]*", "with_cmake -DWITH_SIMD=OFF"),
    "openjpeg": Recipe("openjpeg2", "src/lib/openjp2/.*", "with_cmake -DBUILD_CODEC=OFF"),
    "zstd": Recipe("libzstd", "(lib/(?!legacy)|programs/).*",
                   "cmake -S build/cmake -B ../build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"),
    "libnl": Recipe("libnl3", "lib/.*", f"""autoreconf -fi; {STATIC}
        make lib/route/pktloc_grammar.c lib/route/pktloc_syntax.c lib/route/cls/ematch_grammar.c \\
            lib/route/cls/ematch_syntax.c
        with_make"""),
    "pam": Recipe("pam", "(libpam|modules)/(?!.*tst-).*", f"""autoreconf -fi
        {CONFIGURE} --disable-doc --disable-nls --disable-nis; with_make""", "autopoint"),
    "patch": Recipe("patch", "src/.*|lib/x.*", f"{CONFIGURE}; with_make -C lib; with_make -C src"),
    "xz": Recipe("xz-utils", "src/(liblzma|xz)/.*", "with_cmake"),
    "libedit": Recipe("libedit", "src/.*", f"autoreconf -fi; {STATIC}; with_make -C src",
                      "libncurses-dev"),
    "dbus": Recipe("dbus", "(dbus|bus)/.*", """with_cmake -DDBUS_BUILD_TESTS=OFF \\
        -DDBUS_ENABLE_XML_DOCS=OFF -DDBUS_WITH_GLIB=OFF""", "libexpat1-dev"),
    "openldap": Recipe("openldap", "libraries/(libldap|liblber)/(?!.*test).*", f"""
        {STATIC} --disable-slapd --without-tls --without-cyrus-sasl; make -C include
        with_make -C libraries/liblber; with_make -C libraries/libldap""", "groff-base"),
    "freetype": Recipe("freetype", "src/.*", "with_cmake"),
    "gdbm": Recipe("gdbm", "(src|tools)/.*", f"{STATIC} --disable-nls; with_make"),
    "man-db": Recipe("man-db", "(src|lib|libdb)/(?!tests).*", f"""autoreconf -fi
        {STATIC} --disable-nls; with_make""", "libpipeline-dev libgdbm-dev autopoint groff-base"),
    "cryptsetup": Recipe("cryptsetup", "lib/.*", f"""autoreconf -fi
        {STATIC} --disable-asciidoc --disable-ssh-token --disable-nls
        with_make libcryptsetup.la""", "libssl-dev libjson-c-dev libdevmapper-dev libpopt-dev "
                         "uuid-dev libblkid-dev autopoint"),
    "giflib": Recipe("giflib", r"[^/]*", "with_make libgif.a libutil.a gif2rgb gifbuild giftool"),
    "lcms": Recipe("lcms2", "src/.*", f"autoreconf -fi; {STATIC}; with_make -C src"),
    "libvorbis": Recipe("libvorbis", "lib/(?!psytune|tone|barkmel).*", "with_cmake", "libogg-dev"),
    "libexif": Recipe("libexif", "libexif/.*", f"""autoreconf -fi; {STATIC} --disable-nls
        with_make -C libexif""", "autopoint"),
    "oniguruma": Recipe("libonig", "src/.*", "with_cmake -DBUILD_TEST=OFF"),
    "pcre": Recipe("pcre2", "src/.*", "with_cmake -DPCRE2_BUILD_TESTS=OFF"),
    "iptables": Recipe("iptables", "(iptables|libiptc|libxtables)/.*", f"""autoreconf -fi
        {CONFIGURE} --disable-nftables; with_make"""),
    "cron": Recipe("cron", r"[^/]*", "with_make cron"),
    "readline": Recipe("readline", r"[^/]*", "./configure CFLAGS=-O0; with_make static",
                       "libncurses-dev"),
    "sed": Recipe("sed", "sed/.*|lib/x.*", f"""{CONFIGURE} --disable-nls; with_make"""),
    "libtasn1": Recipe("libtasn1-6", r"lib/[^/]*", f"{STATIC} --disable-doc; with_make -C lib"),
    "tcl": Recipe("tcl8.6", r"(generic|unix)/tcl(?!.*Test).*", """cd unix
        ./configure CFLAGS=-O0; with_make binaries""", "zlib1g-dev"),
    "keyutils": Recipe("keyutils", r"[^/]*", "with_make keyctl"),
    "dpkg": Recipe("dpkg", "(lib/dpkg|src)/(?!t/).*", f"""
        {STATIC} --disable-nls --disable-dselect; with_make""", "libmd-dev zlib1g-dev"),
    "zsh": Recipe("zsh", r"Src/[^/]*", """autoreconf -fi; ./configure CFLAGS=-O0 --with-tcsetpgrp
        make -C Src headers; with_make -C Src zsh""", "libncurses-dev"),
    "mdadm": Recipe("mdadm", r"[^/]*", "with_make mdadm CXFLAGS=-DNO_LIBUDEV"),
    "libbpf": Recipe("libbpf", "src/.*", "with_make -C src BUILD_STATIC_ONLY=y",
                     "libelf-dev zlib1g-dev"),
    "elfutils": Recipe("elfutils", "(libelf|libdw|libdwfl)/.*", f"""autoreconf -fi
        {CONFIGURE} --disable-debuginfod --disable-libdebuginfod --disable-nls
        for part in libelf libdw libdwfl; do with_make -C $part; done""",
                       "zlib1g-dev autopoint gawk"),
    "apr": Recipe("apr", r"(?!test|tools).*", "./configure CFLAGS=-O0; with_make"),
    "net-tools": Recipe("net-tools", r"lib/.*|netstat\.c",
                        "cp debian/config.* .; with_make netstat"),
    "libdrm": Recipe("libdrm", r"(?!tests/).*", """meson setup ../build -Dtests=false \\
        -Dintel=disabled -Dman-pages=disabled -Dvalgrind=disabled -Dcairo-tests=disabled
        ninja -C ../build generated_static_table_fourcc.h"""),
    "wayland": Recipe("wayland", "src/.*", """
        meson setup ../build -Dtests=false -Ddocumentation=false -Ddtd_validation=false
        ninja -C ../build src/wayland-{client,server}-protocol{,-core}.h""",
                      "libffi-dev libexpat1-dev"),
    "lz4": Recipe("lz4", "(lib/(?!xxhash)|programs/).*",
                  "cmake -S build/cmake -B ../build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"),
    "jbig2dec": Recipe("jbig2dec", "jbig2.*", """./autogen.sh CFLAGS=-O0 --disable-shared
        with_make""", "libpng-dev"),
    "krb5": Recipe("krb5", r"src/lib/krb5/(?!unicode|.*/t_).*", """cd src; autoreconf -fi
        ./configure CFLAGS=-O0; make -C util; make -C include; with_make -C lib/krb5"""),
    "cyrus-sasl": Recipe("cyrus-sasl2", "(lib|common|plugins)/(?!md5).*", f"""autoreconf -fi
        {CONFIGURE} CPPFLAGS=-DPIC --with-dblib=none --disable-gssapi; make -C include
        for part in common lib plugins; do with_make -C $part; done""", "libssl-dev"),
    "strace": Recipe("strace", "src/.*", f"""
        {CONFIGURE} --enable-mpers=no --enable-bundled=yes --enable-stacktrace=no
        with_make -C src""", "libselinux1-dev"),
    "lsof": Recipe("lsof", "(?!lib/(regex|snpf)).*", """./Configure -n linux
        make version.h; with_make""", "libtirpc-dev libselinux1-dev"),
    "btrfs-progs": Recipe("btrfs-progs", "(check|cmds|common|kernel-shared|mkfs)/.*", """
        ./autogen.sh
        ./configure CFLAGS=-O0 --disable-documentation --disable-convert --disable-python \\
            --disable-zstd --disable-lzo --disable-libudev
        with_make btrfs mkfs.btrfs""", "uuid-dev libblkid-dev zlib1g-dev"),
    "squashfs-tools": Recipe("squashfs-tools", "squashfs-tools/.*", "with_make -C squashfs-tools",
                             "zlib1g-dev"),
    "cairo": Recipe("cairo", "src/.*", f"""{STATIC} --disable-xlib --disable-xcb --disable-gobject
        with_make -C src""", "libpixman-1-dev libpng-dev libfreetype-dev libfontconfig-dev"),
    "libass": Recipe("libass", "libass/(?!ass_strtod).*", f"{STATIC} --disable-asm; with_make",
                     "libfreetype-dev libfribidi-dev libharfbuzz-dev libfontconfig-dev"),
    "flex": Recipe("flex", "src/.*", f"""autoreconf -fi; {STATIC} --disable-nls --disable-bootstrap
        with_make -C src""", "autopoint"),
    "libnftnl": Recipe("libnftnl", "src/.*", f"autoreconf -fi; {STATIC}; with_make -C src",
                       "libmnl-dev"),
    "hwloc": Recipe("hwloc", "hwloc/(?!base64).*", f"{STATIC} --disable-io; with_make -C hwloc",
                    "libxml2-dev libudev-dev"),
    "pcsc-lite": Recipe("pcsc-lite", "src/(?!simclist|test|spy|pcsc-wirecheck).*", f"""
        {STATIC} --disable-libsystemd; with_make -C src""", "libudev-dev"),
    "rrdtool": Recipe("rrdtool", "src/rrd_(?!snprintf|strtod).*", f"""autoreconf -fi
        {STATIC} --disable-nls --disable-rrd_graph --disable-rrdcached --disable-docs
        with_make -C src""", "libxml2-dev libglib2.0-dev autopoint"),
    "libseccomp": Recipe("libseccomp", "src/(?!hash|arch-syscall-).*", f"""autoreconf -fi
        {STATIC}; with_make -C src""", "gperf"),
    "proftpd": Recipe("proftpd-dfsg", "(src|modules)/(?!ftpdctl).*", """./configure CFLAGS=-O0
        make include/buildstamp.h; with_make -C src src; with_make -C modules static""",
                      "libssl-dev libcap-dev libpam0g-dev libattr1-dev"),
    "bison": Recipe("bison", "src/.*", f"""{CONFIGURE} --disable-nls
        make -o Makefile lib/configmake.h; with_make; with_make src/bison"""),
    "libsecret": Recipe("libsecret", "(libsecret|egg|tool)/(?!test-|mock-).*", """
        with_meson -Dmanpage=false -Dvapi=false -Dgtk_doc=false -Dintrospection=false \\
            -Dbash_completion=disabled""", "libglib2.0-dev libgcrypt20-dev"),
    "stunnel": Recipe("stunnel4", "src/.*", f"""{STATIC} --disable-libwrap --disable-systemd
        with_make -C src stunnel""", "libssl-dev"),
    "lldpd": Recipe("lldpd", "src/(?!compat).*", f"{STATIC} --without-embedded-libevent; with_make",
                    "libevent-dev libbsd-dev libnl-route-3-dev"),
    "ethtool": Recipe("ethtool", "(?!test-).*", f"{CONFIGURE}; with_make ethtool", "libmnl-dev"),
    "numactl": Recipe("numactl", r"[^/]*", f"autoreconf -fi; {STATIC}; with_make"),
    "cmark": Recipe("cmark", "src/.*", "with_cmake -DCMARK_TESTS=OFF -DCMARK_SHARED=OFF"),
    "mawk": Recipe("mawk", r"(?!makescan).*", "./configure CFLAGS=-O0; with_make mawk"),
    "pygobject": Recipe("pygobject", "gi/.*", "with_meson -Dpycairo=disabled -Dtests=false "
                        "-Dpython=/usr/bin/python3", "python3-dev libgirepository1.0-dev"),
    "tinc": Recipe("tinc", "src/.*", f"{CONFIGURE} --disable-lzo; with_make -C src",
                   "libssl-dev zlib1g-dev"),
    "exfatprogs": Recipe("exfatprogs", ".*", f"autoreconf -fi; {STATIC}; with_make"),
    "libxmlb": Recipe("libxmlb", "src/(?!xb-self-test).*", """with_meson -Dintrospection=false \\
        -Dgtkdoc=false -Dtests=false""", "libglib2.0-dev liblzma-dev libzstd-dev"),
    "psycopg2": Recipe("psycopg2", "psycopg/(?!(aix|solaris|win32|typecast)_).*", """
        with_python psycopg/*.c -- -I. -I/usr/include/postgresql -DPSYCOPG_VERSION=2.9 \\
            -DPG_VERSION_NUM=150000 -DHAVE_LO64=1""", "python3-dev libpq-dev"),
    "jose": Recipe("jose", "(lib|cmd)/.*", "with_meson", "libjansson-dev libssl-dev zlib1g-dev"),
    "redsocks": Recipe("redsocks", r"[^/]*", "with_make", "libevent-dev"),
    "ngircd": Recipe("ngircd", "src/(ngircd|tool|ipaddr)/.*", f"""{CONFIGURE}
        for part in tool ipaddr ngircd; do with_make -C src/$part; done""", "zlib1g-dev"),
    "dosfstools": Recipe("dosfstools", "src/(?!testdevinfo).*",
                         f"./autogen.sh; {CONFIGURE}; with_make -C src", "gettext"),
    "iw": Recipe("iw", r"[^/]*", "with_make iw", "libnl-genl-3-dev"),
    "librabbitmq": Recipe("librabbitmq", "(librabbitmq|tools)/.*", """with_cmake \\
        -DBUILD_EXAMPLES=OFF -DBUILD_TESTS=OFF -DBUILD_TOOLS=ON -DBUILD_TOOLS_DOCS=OFF""",
                          "libssl-dev libpopt-dev"),
    "sysstat": Recipe("sysstat", r"[^/]*", "./configure CFLAGS=-O0 --disable-nls; with_make"),
    "mg": Recipe("mg", r"[^/]*", "with_make -f GNUmakefile", "libbsd-dev libncurses-dev"),
    "exonerate": Recipe("exonerate", r"src/(?!.*\.test\.c).*", f"""autoreconf -fi
        {CONFIGURE}; with_make -C src""", "libglib2.0-dev libreadline-dev"),
    "gamin": Recipe("gamin", "(lib|libgamin|server)/.*", f"""{STATIC} --without-python
        for part in lib libgamin server; do with_make -C $part; done""", "libglib2.0-dev"),
    "libqcow": Recipe("libqcow", "(libqcow|pyqcow|qcowtools)/.*", f"""
        {STATIC} --disable-nls --enable-python PYTHON=/usr/bin/python3
        for part in libqcow pyqcow qcowtools; do with_make -C $part; done""",
                      "python3-dev zlib1g-dev"),
    "xmlsec": Recipe("xmlsec1", "(src|apps)/.*", f"""
        {STATIC} --without-{{nss,gnutls,gcrypt}} --disable-crypto-dl
        with_make -C src; with_make -C apps""", "libssl-dev libxml2-dev libxslt1-dev"),
    "multipath-tools": Recipe("multipath-tools", "(?!tests/|third-party/|libmultipath/nvme/).*", """
        make -C libmultipath autoconfig.h || true; with_make""",
                              "libaio-dev libdevmapper-dev libjson-c-dev libudev-dev liburcu-dev "
                              "libmount-dev libsystemd-dev libedit-dev"),
    "raptor": Recipe("raptor2", "(src|utils)/.*", f"""{STATIC} --with-www=none --with-yajl=no
        with_make -C src; with_make -C utils""", "libxml2-dev libxslt1-dev"),
    "proot": Recipe("proot", r"src/(?!loader/|\.check).*", "make -C src build.h; with_make -C src",
                    "libtalloc-dev"),
    "uucp": Recipe("uucp", "(?!contrib/).*", f"autoreconf -fi; {CONFIGURE}; with_make",
                   "libpam0g-dev"),
    "ircu": Recipe("ircd-ircu", r"ircd/(?!test/|table_gen|umkpasswd|convert-conf)[^/]*", """
        ./configure CFLAGS=-O0; make -C ircd chattr.tab.c y.tab.c; with_make -C ircd ircd""",
                   "libfl-dev"),
    "telepathy-logger": Recipe("telepathy-logger", "(src|telepathy-logger)/.*", f"""
        {STATIC} --disable-introspection PYTHON=/usr/bin/python3
        for part in extensions telepathy-logger src; do with_make -C $part; done""",
                               "libtelepathy-glib-dev libsqlite3-dev libxml2-dev intltool "
                               "xsltproc"),
    "binkd": Recipe("binkd", ".*", """cp mkfls/unix/* .
        sh configure CFLAGS=-O0 --with-{af-force,bwlim,https,ntlm}; with_make binkd""",
                    "zlib1g-dev"),
    "libnova": Recipe("libnova", "src/.*", f"autoreconf -fi; {STATIC}; with_make -C src"),
    "apr-util": Recipe("apr-util", "(?!test/).*", """
        ./configure CFLAGS=-O0 --with-apr=/usr --with-crypto --with-openssl=/usr; with_make""",
                       "libapr1-dev libexpat1-dev libssl-dev libsqlite3-dev"),
    "corosync": Recipe("corosync", "(common_lib|exec|lib|tools)/.*", f"""{STATIC}
        for part in common_lib lib exec tools; do with_make -C $part; done""",
                       "libknet-dev libqb-dev zlib1g-dev"),
    "sg3-utils": Recipe("sg3-utils", "(lib|src)/.*", f"autoreconf -fi; {STATIC}; with_make"),
    "ebtables": Recipe("ebtables", "(?!examples/).*", f"autoreconf -fi; {STATIC}; with_make"),
    "avrdude": Recipe("avrdude", "src/.*", """with_cmake
        bison -d -o ../build/src/config_gram.c src/config_gram.y""",
                      "libusb-dev libelf-dev libreadline-dev"),
    "ctags": Recipe("exuberant-ctags", r"[^/]*", "./configure CFLAGS=-O0; with_make ctags"),
    "splint": Recipe("splint", r"src/(?!\w+grammar|signature).*", f"""autoreconf -fi
        {CONFIGURE}
        make -C src Headers/flag_codes.gen MAKE=true; with_make -C src splint""", "libfl-dev"),
    "asn1c": Recipe("asn1c", r"(asn1c|libasn1\w+)/(?!tests/|check_).*",
                    f"autoreconf -fi; {STATIC}; with_make"),
    "avro": Recipe("avro-c", "src/.*", "with_cmake", "libjansson-dev liblzma-dev zlib1g-dev"),
    "polkit": Recipe("policykit-1", "src/.*", """
        with_meson -Dintrospection=false -Dsession_tracking=libsystemd-login \\
            -Dsystemdsystemunitdir=/lib/systemd/system""",
                     "libglib2.0-dev duktape-dev libexpat1-dev libpam0g-dev libsystemd-dev "
                     "libdbus-1-dev gettext"),
    "libslirp": Recipe("libslirp", "src/.*", "with_meson", "libglib2.0-dev"),
    "libuser": Recipe("libuser", "(apps|lib|modules|python)/.*", f"""
        sed -i /GTK_DOC_CHECK/d configure.ac; : > docs/reference/Makefile.am; autoreconf -fi
        {STATIC} --disable-nls PYTHON=/usr/bin/python3; with_make all-am""",
                      "libglib2.0-dev libpam0g-dev libpopt-dev python3-dev autopoint"),
    "glib-networking": Recipe("glib-networking", "(proxy|tls)/(?!tests).*", """
        with_meson -Dopenssl=enabled -Dlibproxy=disabled -Dgnome_proxy=disabled""",
                              "libglib2.0-dev libssl-dev libgnutls28-dev gettext"),
    "libshout": Recipe("libshout", "(src|tools)/.*", f"{STATIC}; with_make",
                       "libssl-dev libogg-dev libvorbis-dev"),
    "inadyn": Recipe("inadyn", "(src|plugins)/.*", f"""autoreconf -fi
        {CONFIGURE} --enable-openssl; with_make -C src""", "libssl-dev libconfuse-dev"),
    "dhcpcd": Recipe("dhcpcd5", "src/.*", "./configure; with_make -C src", "libudev-dev"),
    "rbldnsd": Recipe("rbldnsd", r"[^/]*", "./configure; with_make", "zlib1g-dev"),
    "freediameter": Recipe("freediameter", "(freeDiameterd|libfdcore|libfdproto)/.*", """
        with_cmake -DDISABLE_SCTP=ON -DDIAMID_IDNA_IGNORE=ON -DBUILD_TESTING=OFF
        bison -d -o ../build/libfdcore/fdd.tab.c libfdcore/fdd.y""",
                           "libgnutls28-dev libgcrypt20-dev"),
    "ntfs-3g": Recipe("ntfs-3g", "(libntfs-3g|ntfsprogs|src)/.*", f"""autoreconf -fi
        {STATIC}; with_make""", "libgcrypt20-dev uuid-dev"),
    "libcork": Recipe("libcork", "src/libcork/.*", "DEB_VERSION_UPSTREAM=1.0.0 with_cmake",
                      "check"),
    "nanomsg": Recipe("nanomsg", "(src|tools)/.*", "with_cmake -DNN_TESTS=OFF -DNN_ENABLE_DOC=OFF"),
    "tidy": Recipe("tidy-html5", "(src|console)/.*", "with_cmake"),
    "wildmidi": Recipe("wildmidi", "src/.*", "with_cmake -DWANT_PLAYER=OFF"),
    "ccze": Recipe("ccze", "src/.*", """
        ./configure CFLAGS=-O0 --with-builtins=all ac_cv_type_error_t=yes; with_make -C src""",
                   "libncurses-dev libpcre3-dev"),
    "waypipe": Recipe("waypipe", "src/.*", """with_meson -Dman-pages=disabled \\
        -Dwith_{video,dmabuf,vaapi}=disabled""", "liblz4-dev libzstd-dev"),
    "vis": Recipe("vis", r"(?!ui-terminal-|vis-(cmds|single)|text-regex-tre).*", """./configure
        for file in *.c; do with_make -W "$file" vis SRC="-c $file"; done""",
                  "libncurses-dev libtermkey-dev liblua5.3-dev"),
    "tstools": Recipe("tstools", r"(?!test_)[^/]*", "with_make"),
    "vttest": Recipe("vttest", r"[^/]*", "./configure CFLAGS=-O0; with_make"),
}

# These are here for the faults that their maintainers fixed: see known-faults.tsv.
FAULTY = {
    "fuse3": Recipe("fuse3", "(lib|util|example)/.*",
                    "with_meson -Dtests=false -Dudevrulesdir=/lib/udev/rules.d"),
    "libnvme": Recipe("libnvme", "(src|ccan)/.*",
                      "with_meson -Dpython=false -Ddocs=false -Dlibdbus=disabled",
                      "libjson-c-dev libssl-dev"),
    "libyang2": Recipe("libyang2", "(src|compat|tools)/.*",
                       "with_cmake -DENABLE_TESTS=OFF -DCMAKE_BUILD_TYPE=Release", "libpcre2-dev"),
    "libcoap3": Recipe("libcoap3", "(src|examples)/.*",
                       "with_cmake -DENABLE_DOCS=OFF -DDTLS_BACKEND=openssl", "libssl-dev"),
    "opensc": Recipe("opensc", "src/.*", f"""[ -x configure ] || autoreconf -fi
        {CONFIGURE} --disable-{{man,doc,notify,tests,strict,static}}
        for part in common scconf ui pkcs15init sm libopensc pkcs11 tools smm; do
            with_make -C src/$part
        done""", "libssl-dev libpcsclite-dev zlib1g-dev"),
    "mbedtls": Recipe("mbedtls", "(library/|programs/(?!fuzz|test)).*",
                      "with_cmake -DENABLE_TESTING=OFF -DCMAKE_C_FLAGS=-DMBEDTLS_USE_PSA_CRYPTO"),
    "bluez": Recipe("bluez", "(src|profiles|plugins|attrib|btio|gdbus|lib|client)/.*", f"""
        autoreconf -fi
        {STATIC} --disable-udev --disable-systemd --disable-obex --disable-cups \\
            --disable-manpages --enable-experimental --enable-health --enable-admin
        mkdir -p lib/bluetooth; ln -srf lib/*.h lib/bluetooth; make src/builtin.h
        with_make src/bluetoothd client/bluetoothctl""",
                    "libglib2.0-dev libdbus-1-dev libreadline-dev"),
    "librepo": Recipe("librepo", "librepo/.*",
                      "with_cmake -DENABLE_TESTS=OFF -DENABLE_DOCS=OFF -DWITH_ZCHUNK=OFF",
                      "libglib2.0-dev libcurl4-openssl-dev libxml2-dev libssl-dev libgpgme-dev "
                      "python3-dev"),
    "pillow": Recipe("pillow", "src/(?!_imagingtk|libImaging/Except).*", """
        with_python src/*.c src/libImaging/*.c -- -I/usr/include/freetype2 \\
            -DHAVE_LIB{Z,JPEG,TIFF} -DHAVE_WEBPMUX -DPILLOW_VERSION='"9"'
        """, "python3-dev zlib1g-dev libjpeg-dev libfreetype-dev liblcms2-dev libwebp-dev "
                     "libtiff-dev"),
    "sssd": Recipe("sssd", "src/(?!tests).*", f"""autoreconf -fi
        {CONFIGURE} CPPFLAGS="$(pkg-config --cflags ldb)" --disable-static \\
            --disable-cifs-idmap-plugin --disable-pac-responder --enable-kcm-renewal \\
            --without-{{samba,selinux,semanage,manpages,oidc-child,nfsv4-idmapd-plugin,libnl}} \\
            --without-python{{2,3}}-bindings
        with_make all-am""", "autopoint gettext libtalloc-dev libtevent-dev libtdb-dev libldb-dev "
                   "libdhash-dev libini-config-dev libpopt-dev libpam0g-dev libldap-dev "
                   "libpcre2-dev libkrb5-dev libkrad-dev libc-ares-dev libdbus-1-dev libssl-dev "
                   "libp11-kit-dev libunistring-dev libsasl2-dev uuid-dev bind9-dnsutils "
                   "libltdl-dev"),
}

# The checker is run on these once its rules are done, and no rule may be written for them. After
# that they join WIDER: a new figure for unseen projects takes a new set.
#
# They were chosen without any checker's output, from Debian's C packages with an archive of 0.1 to
# 2.5 MB and no graphical dependency, listed by the SHA-256 of "unseen-3 NAME". From the head of
# that list came a mix of daemons, libraries and tools that were never run, could be downloaded and
# have about 15 to 150 C files. At least six of a set are built on a library that has a model.
HELD_OUT = {
    "apt-dater": Recipe("apt-dater", "src/.*", f"{CONFIGURE} --disable-nls; with_make -C src",
                        "libglib2.0-dev libxml2-dev libpopt-dev libncurses-dev libconfig-dev "
                        "gettext xxd"),
    "netplan": Recipe("netplan.io", "src/.*", """make src/_features.h
        for file in src/*.c; do
            "$RECORDER" -std=c99 -D_GNU_SOURCE -DSBINDIR='"/usr/sbin"' -Iinclude \\
                $(pkg-config --cflags gio-2.0 uuid) -c "$file" -o /dev/null
        done""", "libglib2.0-dev libyaml-dev uuid-dev libsystemd-dev"),
    "gst-rtsp-server": Recipe("gst-rtsp-server1.0", "gst/.*",
                              "with_meson -D{examples,tests,introspection,doc}=disabled",
                              "libgstreamer-plugins-base1.0-dev"),
    "libnice": Recipe("libnice", "(agent|random|socket|stun)/.*", """with_meson \\
        -D{gupnp,gstreamer,examples,tests,introspection}=disabled -Dcrypto-library=openssl""",
                      "libglib2.0-dev libssl-dev"),
    "pacman": Recipe("pacman-package-manager", "(lib|src)/.*",
                     "with_meson -Ddoc=disabled -Di18n=false",
                     "libarchive-dev libcurl4-openssl-dev libgpgme-dev libssl-dev"),
    "getdns": Recipe("getdns", "src/(?!compat|jsmn|yxml).*", """with_cmake -DBUILD_TESTING=OFF \\
        -DENABLE_STUB_ONLY=ON -DUSE_LIBIDN2=OFF -DBUILD_LIB{EV,UV}=OFF""",
                     "libssl-dev libevent-dev libbsd-dev"),
    "fastd": Recipe("fastd", "src/(?!dep/).*", "with_meson",
                    "libcap-dev libjson-c-dev libmnl-dev libsodium-dev libssl-dev libuecc-dev"),
    "privoxy": Recipe("privoxy", r"[^/]*", """autoheader; autoconf
        ./configure CFLAGS=-O0 --with-openssl --with-docbook=no; with_make privoxy""",
                      "libssl-dev libpcre3-dev zlib1g-dev"),
    "opendmarc": Recipe("opendmarc", "(lib)?opendmarc/(?!tests).*", f"""autoreconf -fi
        {STATIC} --with-spf; with_make""", "libmilter-dev libbsd-dev"),
    "direwolf": Recipe("direwolf", "src/.*", "with_cmake", "libasound2-dev libudev-dev"),
    "vpnc": Recipe("vpnc", "src/(?!test-).*", "with_make", "libgcrypt20-dev libgnutls28-dev"),
    "libvncserver": Recipe("libvncserver", "libvnc(client|server)/.*", """with_cmake \\
        -DWITH_{EXAMPLES,TESTS,GNUTLS,GCRYPT,SASL,SDL,GTK,FFMPEG,SYSTEMD}=OFF""",
                           "libssl-dev zlib1g-dev libjpeg-dev libpng-dev"),
    "nng": Recipe("nng", "src/.*", "with_cmake -DNNG_TESTS=OFF"),
    "libsignal": Recipe("libsignal-protocol-c", r"src/[^/]*", "with_cmake"),
    "dav1d": Recipe("dav1d", "(src|tools)/.*", "with_meson -Denable_{asm,tests}=false"),
    "sysbench": Recipe("sysbench", "src/.*", f"""autoreconf -fi
        {STATIC} --without-mysql --with-system-{{luajit,ck}}; with_make -C src""",
                       "libaio-dev libck-dev libluajit-5.1-dev"),
    "epstool": Recipe("epstool", "src/.*", "with_make epstool"),
    "sshguard": Recipe("sshguard", "src/(?!.*simclist).*", f"{CONFIGURE}; with_make -C src"),
    "fatsort": Recipe("fatsort", "src/.*", "with_make -C src"),
    "cflow": Recipe("cflow", "src/.*|gnu/x.*", f"""{CONFIGURE} --disable-nls
        with_make -C gnu; with_make -C src"""),
}


def kernel(configuration: str, folders: str = "") -> Recipe:
    """Another compiler would have kbuild configure itself again, so the rule that compiles a file
    is replaced instead. Generated sources and headers are still made."""
    keep = f"({'|'.join(folders.split())}).*" if folders else ".*"
    return Recipe("linux", keep, f"""make {configuration}
        make prepare
        make -k {folders} rule_cc_o_c='@"$$RECORDER" $(c_flags) -c -o $@ $<' \\
            rule_as_o_S='@: > $@' cmd_ar_builtin=': > $@' cmd_ld_multi_m=': > $@' || true""",
                  "bc libelf-dev libssl-dev",
                  "-nostdinc|-O[02]|-fshort-wchar|-fno-PIE|-ffreestanding|-m16|-m32")


SCALE = {
    "postgresql": Recipe("postgresql-15", r"src/(backend|common|port|timezone)/.*", """
        ./configure CFLAGS=-O0 --without-readline
        make -C src/backend generated-headers
        with_make -C src/backend; with_make -C src/timezone""", "zlib1g-dev perl"),
    "linux": kernel("defconfig", "fs/ext4/ net/sched/ drivers/usb/core/"),
    "linux-defconfig": kernel("defconfig"),
    "linux-allmodconfig": kernel("allmodconfig"),
}

GROUPS = {"core": CORE, "tuning": TUNING, "wider": WIDER, "faulty": FAULTY,
          "held-out": HELD_OUT, "scale": SCALE}
RECIPES = {name: recipe for group in GROUPS.values() for name, recipe in group.items()}
