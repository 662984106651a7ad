"""`--fix` reorders a struct only when every use of it is shown to be harmless."""
import re
import subprocess

import pytest

HEADERS = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}.h>\n" for name in [
    "assert", "dlfcn", "pthread", "stdarg", "stdatomic", "stddef", "stdint", "stdio", "stdlib",
    "string", "time", "unistd", "sys/ioctl", "sys/mman", "sys/socket", "sys/uio"])
LOOSE = "struct S { char a; long b; char c; };\n"
LIST = """struct node { void *item; };
struct p { void *p; }; struct q { double q[2]; };
void others(struct node *n, struct p *p, struct q *q) {
    n->item = p; p = n->item; n->item = q; q = n->item; n->item = "text"; puts(n->item); }
"""

REFUSED = {
    # Devices, the linker and assembly.
    "address from a number": "struct S *f(uintptr_t base) { return (struct S *)base; }",
    "address in a table": "struct { int n; struct S *at; } t[] = {{1, (void *)0x4000}};",
    "descriptor for DMA": "static struct S d; void f(volatile uint32_t *r) "
                          "{ *r = (uint32_t)(uintptr_t)&d; }",
    "number in an initialiser": "static struct S d; uintptr_t t[] = {(uintptr_t)&d};",
    "volatile pointer": "long f(volatile struct S *p) { return p->b; }",
    "volatile fields": "struct S { volatile char a; volatile long b; char c; };",
    "linker section": 'static struct S v __attribute__((section(".table"))) = {.b = 1};',
    "pointer in a section": 'struct S v, *p __attribute__((section(".table"))) = &v;',
    "linker symbol": "extern struct S start[]; long f(void) { return start[1].b; }",
    "alias": 'struct S v; extern char w[24] __attribute__((alias("v")));',
    "assembly operand": 'void f(struct S *p) { __asm__("" :: "r"(p)); }',
    "assembly by name": 'struct S v; __asm__(".quad v + 8");',
    # Bytes, however they are reached.
    "field of void": "struct b { void *data; }; void g(struct b *b) { write(1, b->data, 24); }"
                     "void f(struct S *p) { struct b b = {p}; g(&b); }",
    "global of void": "static void *g; void f(struct S *p) { g = p; }"
                      "void h(void) { write(1, g, 24); }",
    "array of void": "void f(struct S *p) { void *all[] = {0, p}; write(1, all[1], 24); }",
    "result of void": "static void *id(void *p) { return p; }"
                      "void f(struct S *p) { write(1, id(id(p)), 24); }",
    "callback": "static void put(const void *p) { write(1, p, 24); }"
                "static void (*const t[])(const void *) = {put};"
                "void f(struct S *p) { t[0](p); }",
    "cast callback": "static void get(struct S *p) { p->b++; }"
                     "void f(char *raw) { ((void (*)(char *))get)(raw); }",
    "hook with a size": "void f(struct S *p, void (*out)(void *, size_t)) { out(p, sizeof *p); }",
    "hook with a number": "void f(struct S *p, void (*out)(void *, size_t)) { out(p, 24); }",
    "loaded function": 'void f(struct S *p) { ((void (*)(struct S *))dlsym(0, "f"))(p); }',
    "iovec initialiser": "void f(struct S *p) { struct iovec v = {p, 24}; writev(1, &v, 1); }",
    "iovec without braces": "void f(struct S *p) { struct iovec v[] = {p, 24}; writev(1, v, 1); }",
    "lookalike of iovec": "struct v { struct S *base; size_t n; };"
                          "void f(struct v *v) { writev(1, (struct iovec *)v, 1); }",
    "ioctl": "void f(struct S *p) { ioctl(0, 1, p); }",
    "pointer in a request": "struct r { struct S *table; };"
                            "void f(struct S *p) { struct r r = {p}; ioctl(0, 1, &r); }",
    "socket option": "void f(struct S *p) { setsockopt(0, 1, 1, p, 24); }",
    "variadic": "static void put(int n, ...) { va_list l; va_start(l, n);"
                "write(1, va_arg(l, void *), 24); } void f(struct S *p) { put(1, p); }",
    "atomic": "static void *_Atomic g; void f(struct S *p) { atomic_store(&g, p); }"
              "void h(void) { write(1, atomic_load(&g), 24); }",
    "conditional": "void f(struct S *p, void *q) { write(1, q ?: (q ? q : p), 24); }",
    "statement expression": "void f(struct S *p) { write(1, ({ void *q = p; q; }), 24); }",
    "clean-up": "static void put(void *p) { write(1, p, 24); }"
                "void f(void) { __attribute__((cleanup(put))) struct S v; }",
    "thread": "static void *put(void *p) { write(1, p, 24); return 0; }"
              "void f(struct S *p) { pthread_t t; pthread_create(&t, 0, put, p); }",
    "union of pointers": "void f(struct S *p) { union { struct S *s; char *raw; } u = {p}; }",
    "unnamed member of a union": "union u { struct { struct S in; }; char raw[24]; };",
    "output parameter": "static void map(void **out) { *out = mmap(0, 24, 1, 1, 3, 0); }"
                        "long f(void) { struct S *p; map((void **)&p); return p->b; }",
    "pointer that is read": "long f(void) { struct S *p; read(0, &p, 8); return p->b; }",
    "file in new memory": "static void *load(void) { void *p = malloc(24); read(0, p, 24);"
                          "return p; } long f(void) { struct S *p = load(); return p->b; }",
    "two views of new memory": "void f(void) { void *p = malloc(24); struct S *s = p;"
                               "long *words = p; s->b = words[1]; }",
    "parser for others": "long parse(const void *packet) { return ((struct S *)packet)->b; }",
    "arithmetic on void": "long f(struct S *p) { return *(long *)((void *)p + 8); }",
    "ordered comparison": "int f(struct S *p, struct S *q) { return memcmp(p, q, 24) < 0; }",
    "unknown length": "void f(struct S *p, struct S *q, size_t n) { memcpy(p, q, n); }",
    "short allocation": "struct S *f(void) { return malloc(16); }",
    "shortened size": "struct S *f(void) { return malloc(sizeof(struct S) - 8); }",
    # The addresses of fields.
    "field as an array": "static long sum(long *v) { return v[0] + v[1]; }"
                         "long f(struct S *p) { return sum(&p->b); }",
    "fields through a wrapper": "static void put(const void *p, size_t n) { write(1, p, n); }"
                                "void f(struct S *p, size_t n) { put(&p->a, n); }",
    "header with what follows": "struct h { int length; };"
                                "struct S { struct h h; long b; char c; };"
                                "static void put(struct h *h) { write(1, h, h->length); }"
                                "void f(struct S *p) { put(&p->h); }",
    "first array with the size": "struct S { char magic[2]; long b; char c; };"
                                 "void f(struct S *p) { size_t n = sizeof *p;"
                                 "write(1, p->magic, n); }",
    "distance between fields": "long f(struct S *p) { return &p->c - &p->a; }",
    "array that is aligned by luck": "struct S { char a; long b; char room[9]; };"
                                     "long f(struct S *p) { return *(long *)p->room; }",
    # Containers excuse nothing unless the struct comes back, and its size stays unknown.
    "container with a size": LIST + "size_t f(struct node *n, struct S *p) "
                                    "{ n->item = p; p = n->item; return sizeof *p; }",
    "container, one way in": LIST + "void f(struct node *n, struct S *p) { n->item = p; }",
    "container, one way out": LIST + "long f(struct node *n) { struct S *p = n->item; "
                                     "return p->b; }",
    "container with a lookalike": LIST + "struct t { char x; long y; char z; int w; long v; };"
                                         "void f(struct node *n, struct S *p, struct t *t) "
                                         "{ n->item = p; p = n->item; t = n->item; }",
    "third type in a shared field": "struct t { int t; }; struct raw { char bytes[24]; }; void *g;"
                                    "int f(struct S *p, struct t *t) { g = p; p = g; g = t;"
                                    "return ((struct raw *)g)->bytes[8]; }",
    # Initialisers.
    "side effects": "int next(void); void f(void) { struct S v = {.a = next(), .b = next()}; }",
    "a step and a read": "void f(int i) { struct S v = {.b = i, .c = i++}; }",
    "va_arg twice": "void f(va_list l) { struct S v = {0, va_arg(l, int), va_arg(l, int)}; }",
    "row under #if": "struct S t[] = {{.a = 1},\n#ifdef EXTRA\n{4, 5, 6},\n#endif\n};",
    "initialiser under #if": "struct S v\n#ifdef EXTRA\n= {4, 5, 6}\n#endif\n;",
    "other initialiser": "struct S v =\n#ifdef EXTRA\n{4, 5, 6}\n#else\n{0}\n#endif\n;",
    "rows in a macro": "#ifdef EXTRA\n#define ROWS {4, 5, 6},\n#else\n#define ROWS\n#endif\n"
                       "struct S t[] = {{.a = 1}, ROWS};",
    "inside a holder": "struct { int n; struct S in; } v = {1,\n#ifdef EXTRA\n{4, 5}\n#endif\n};",
    "dropped argument": "#define DEBUG(code)\nvoid f(struct S *p) "
                        "{ DEBUG(*p = ((struct S){1, 2, 3})); }",
    # Other text that is not parsed.
    "dropped write": "#define DEBUG(code)\nvoid f(struct S *p) { DEBUG(write(1, p, 24)); }",
    "other definition": "#ifdef EXTRA\n#define SHOW(p) write(1, p, 24)\n#else\n"
                        "#define SHOW(p) (void)(p)\n#endif\nvoid f(struct S *p) { SHOW(p); }",
    "hidden write": "void f(struct S *p) {\n#ifdef EXTRA\nwrite(1, p, 24);\n#endif\n}",
    "hidden global": "struct S v;\n#ifdef EXTRA\nvoid f(void) { write(1, &v, 24); }\n#endif",
    "hidden macro": "struct S v;\n#define DUMP() write(1, &v, 24)\n"
                    "void f(void) {\n#ifdef EXTRA\nDUMP();\n#endif\n}",
    "hidden use of void": "static void g(void *p) {\n#ifdef EXTRA\nwrite(1, p, 24);\n#endif\n}"
                          "void f(struct S *p) { g(p); }",
    "hidden call of a wrapper": "static void put(void *p) { write(1, p, 24); }\n"
                                "void f(struct S *p) {\n#ifdef EXTRA\nput(p);\n#endif\n}",
    "hidden source": "void f(struct S *p) {\n#ifdef EXTRA\np = map();\n#endif\n}",
    "hidden argument": "static long g(struct S *p) { return p->b; }\n"
                       "#ifdef EXTRA\nlong f(void *raw) { return g(raw); }\n#endif",
    "hidden result": "struct S *g(void) { return 0; }\n"
                     "#ifdef EXTRA\nvoid f(void) { write(1, g(), 24); }\n#endif",
    "hidden function": "#ifdef EXTRA\nvoid f(const struct S *r) { write(1, r, 24); }\n#endif",
    "hidden copy": "#ifdef EXTRA\nvoid f(struct S *r) { void *any = r; }\n#endif",
    "hidden cast": "#ifdef EXTRA\nlong f(char *raw) { return ((struct S *)raw)->b; }\n#endif",
    "hidden typedef": "typedef struct S T;\n#ifdef EXTRA\nT v = {1, 2, 3};\n#endif",
    "hidden holder": "#ifdef EXTRA\nstruct o { struct S in; };\n#endif",
    "hidden offset": "#ifdef EXTRA\nint n = offsetof(struct S, b);\n#endif",
    "hidden assertion": '#ifdef EXTRA\n_Static_assert(sizeof(struct S) == 24, "");\n#endif',
    "hidden run": "void f(struct S *p) {\n#ifdef EXTRA\nmemset(&p->b, 0, 9);\n#endif\n}",
    "hidden run by macro": "#define WIPE(x) memset(&(x), 0, 9)\n"
                           "void f(struct S *p) {\n#ifdef EXTRA\nWIPE(p->b);\n#endif\n}",
    "hidden field in a macro": "#define WIPE(x) memset(&(x)->b, 0, 9)\n"
                               "void f(struct S *p) {\n#ifdef EXTRA\nWIPE(p);\n#endif\n}",
    "hidden typeof": "void f(struct S *p) {\n#ifdef EXTRA\n__typeof__(*p) v = {1, 2};\n#endif\n}",
    "hidden section": '#ifdef EXTRA\n#define AT __attribute__((section("x")))\n#else\n#define AT\n'
                      "#endif\nAT static struct S v;",
    "hidden packing": "#ifdef EXTRA\n#pragma pack(1)\n#endif\n" + LOOSE,
    "other callee": "#ifdef EXTRA\n#define sink write\n#else\n#define sink ignore\n#endif\n"
                    "static void ignore(int a, void *p, int n) {}"
                    "void f(struct S *p) { sink(1, p, 24); }",
    "other body": "#ifdef EXTRA\nstatic void put(void *q) { write(1, q, 24); }\n#else\n"
                  "static void put(void *q) {}\n#endif\nvoid f(struct S *p) { put(p); }",
    "other result": "static void *get(void) {\n#ifdef EXTRA\nreturn mmap(0, 24, 1, 1, 3, 0);\n"
                    "#endif\nreturn malloc(24); } struct S *f(void) { return get(); }",
    "other right side": "void f(void) { struct S *p =\n#ifdef EXTRA\nmmap(0, 24, 1, 1, 3, 0);\n"
                        "#else\nmalloc(24);\n#endif\n}",
    "hidden member": "struct o { struct S *in; };\n"
                     "void f(struct o *o) {\n#ifdef EXTRA\nwrite(1, o->in, 24);\n#endif\n}",
}

REORDERED = {
    "allocator wrappers": "static void *new(size_t n) { void *p = malloc(n); memset(p, 0, n);"
                          "return p; } static void *grow(void *p, size_t n) "
                          "{ return realloc(p, n); } void f(void) { struct S *p = new(24);"
                          "char *text = grow(new(9), 99); puts(text); p = grow(p, 48); }",
    "allocator hook": "void *(*new)(size_t) = malloc; void set(void *(*f)(size_t)) { new = f; }"
                      "struct S *f(void) { return new(sizeof(struct S)); }",
    "aligned allocation": "void f(void) { struct S *p; posix_memalign((void **)&p, 64, 24); }",
    "array of pointers": "void f(struct S **all, int n) { all = realloc(all, n * sizeof *all);"
                         "memmove(all, all + 1, n * sizeof *all); all[n]->b++; }",
    "callback data": "static void each(void (*f)(void *), void *data) { f(data); }"
                     "static void add(void *data) { ((struct S *)data)->b++; }"
                     "void f(struct S *p) { each(add, p); }",
    "container": LIST + "void f(struct node *n, struct S *p) { n->item = p; p = n->item; }",
    "sorting": "static int by(const void *a, const void *b) { return ((const struct S *)a)->b; }"
               "void f(struct S *p) { qsort(p, 9, sizeof *p, by); }",
    "equality": "int f(struct S *p, struct S *q) { return !memcmp(p, q, sizeof *p); }",
    "printing and testing": 'int f(struct S *p) { printf("%p", (void *)p);'
                            "return (uintptr_t)p % 8 || (char *)p == 0; }",
    "one field at a time": "static void put(const void *p, size_t n) { write(1, p, n); }"
                           "static void add(long *n) { ++*n; } void f(struct S *p) "
                           '{ put(&p->b, sizeof p->b); add(&p->b); time(&p->b); }',
    "array field": "struct S { char name[9]; long b; char c; };"
                   'void f(struct S *p) { strcpy(p->name, "x"); puts(p->name + 1); }',
    "one side effect": "int next(void); void f(void) { struct S v = {1, next(), 3}; }",
    "hidden fields": "void f(struct S *p) {\n#ifdef EXTRA\n"
                     'if (p && p->a) printf("%ld %p", p->b++, p);\n#endif\n}',
    "hidden helper": "#ifdef EXTRA\nstatic void show(const struct S *r) { putchar(r->a); }\n"
                     "#endif\nvoid f(struct S *p) {\n#ifdef EXTRA\nstruct S *q = p; show(q);\n"
                     "#endif\n}",
    "hidden namesake": "void f(struct S *p) { p->b++; }\n"
                       "#ifdef EXTRA\nvoid g(struct other *p) { write(1, &p->b, 99); }\n#endif",
    "dropped assertion": "#define CHECK(test)\nvoid f(struct S *p) { CHECK(p && p->b > 0); }",
}


@pytest.mark.parametrize("name", [*REFUSED, *REORDERED])
def test_uses(tenure, tmp_path, name):
    case = {**REFUSED, **REORDERED}[name]
    (tmp_path / "a.c").write_text(HEADERS + ("" if "struct S {" in case else LOOSE) + case + "\n")
    result = tenure("layout", "--fix", "a.c", "--type", "S")
    assert result.returncode == 0, result.stderr
    assert ("refused `S`" if name in REFUSED else "reordered `S`") in result.stderr, result.stderr


def test_a_refusal_names_the_use_and_the_way_to_it(tenure, tmp_path):
    (tmp_path / "a.c").write_text(LOOSE + "void put(void *);\nvoid f(struct S *p) { put(p); }\n")
    (tmp_path / "b.c").write_text("#include <unistd.h>\nvoid put(void *p) { write(1, p, 24); }\n")
    assert ("refused `S`: it is treated as raw bytes by `write` (b.c:2, by way of a.c:3)"
            in tenure("layout", "--fix", ".").stderr)


def test_a_run_that_a_library_gets_is_not_parted(tenure, tmp_path):
    text = "struct S { long a; int x; int y; int z; long b; short p; short q; long c; };\n"
    (tmp_path / "a.c").write_text(text + "void draw(int *); void f(struct S *s) { draw(&s->x); }")
    tenure("layout", "--fix", "--write", "a.c")
    assert re.search(r"int x; int y; int z;", (tmp_path / "a.c").read_text())


@pytest.mark.parametrize("other", [
    "struct S { char a; long b; char c; long more; }; long get(struct S *p) { return p->b; }",
    "extern long shared[3]; long get(void *p) { return shared[1]; }",
    "long get(long *words) { return words[1]; }"])
def test_another_unit_that_declares_it_otherwise(tenure, tmp_path, other):
    (tmp_path / "a.c").write_text(LOOSE + "struct S shared; long get(struct S *);"
                                          "long f(void) { return get(&shared); }")
    (tmp_path / "b.c").write_text(other)
    assert "a.c:1: refused `S`" in tenure("layout", "--fix", ".").stderr


@pytest.mark.parametrize("name, text, is_refused", [
    ("tools/use.cpp", '#include "s.h"\nS v{1, 2, 3};', True),
    ("tools/wide.cpp", '#include "s.h"\nS v{1, 2, 3};', True),
    ("tools/use.c", '#include "all.h"\nvoid f(void) { write(1, &shared, 24); }', True),
    ("tools/own.c", "extern char shared[24];", True),
    ("tools/start.S", "mov shared+8, %rax", True),
    ("tools/bind.py", "library.touch(mirror)", True),
    ("tools/named.c", '#include "all.h"\nlong f(void) { touch(&shared); return shared.b; }', False),
    ("tools/apart.c", "struct S { int x; } shared = {1};", False)])
def test_files_outside_the_build(tenure, tmp_path, name, text, is_refused):
    deep = tmp_path / "src/a/b/c/d"
    for folder in deep, tmp_path / "tools":
        folder.mkdir(parents=True)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (deep / "s.h").write_text(LOOSE + "extern struct S shared; void touch(struct S *);")
    (deep / "all.h").write_text('#include "s.h"')
    (deep / "a.c").write_text('#include "s.h"\nstruct S shared; void touch(struct S *p) {}')
    (tmp_path / name).write_text(text, encoding="utf-16" if "wide" in name else "utf-8")
    said = tenure("layout", "--fix", "a.c", cwd=deep).stderr
    assert (f"{name}:" if is_refused else "reordered `S`") in said, said
