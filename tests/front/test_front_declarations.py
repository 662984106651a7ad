"""What the IR says beyond behaviour: attributes, annotations, and where things were written."""
import re

import pytest

from front_support import dump, flawed, functions, write


def lowered(tenure, folder, text):
    write(folder, {"a.c": text})
    return dump(tenure, "a.c")


def test_attributes_of_any_declaration_reach_the_symbol(tenure, tmp_path):
    ir = lowered(tenure, tmp_path, """
        #include <setjmp.h>
        #include <stdnoreturn.h>
        void gnu(void) __attribute__((__noreturn__));
        void later(void);
        _Noreturn void later(void);
        noreturn void macro(void);
        void drop(void *);
        void *make(void) __attribute__((__malloc__(drop, 1)));
        void *plain(void) __attribute__((__malloc__));
        int say(const char *, ...) __attribute__((format(printf, 1, 2), weak));
        void f(int n, jmp_buf b) {
            make(), plain(), say("");
            if (setjmp(b)) gnu();
            if (n) later();
            macro();
        }""")
    flags = dict(re.findall(r"^symbol (\w+): .*?\) [^,\n]*(.*)", ir, re.M))
    assert flags == {
        "f": ", defined", "make": ", released by drop", "plain": ", malloc",
        "say": ", weak, format",
        "_setjmp": ", system, returns twice", "gnu": ", noreturn", "later": ", noreturn",
        "macro": ", noreturn"}
    assert ir.count("    never") == 3 and "    return" not in ir


def test_attributes_about_allocation_reach_the_symbol(tenure, tmp_path):
    ir = lowered(tenure, tmp_path, """
        #define TAKES(n) __attribute__((ownership_takes(pool, n)))
        #define FREED_BY(f) __attribute__((malloc, malloc(f)))
        #define DROPPED __attribute__((malloc(drop, 2)))
        void drop(int, void *), release(void *);
        void *get(int) __attribute__((ownership_returns(pool, 1), returns_nonnull));
        void put(int, void *, void *) TAKES(2) TAKES(3);
        void keep(void *) __attribute__((__ownership_holds__(malloc, 1)));
        [[gnu::alloc_size(1)]] void *sized(int);
        __attribute__((malloc(release))) void *before(void);
        void *between(void);
        void *wrapped(void) FREED_BY(release);
        void *fixed(void) DROPPED;
        void *two(void) __attribute__((__malloc__(__builtin_free, 1), __malloc__(release)));
        void f(void) {
            get(1), put(0, 0, 0), keep(0), sized(1), before(), between(), wrapped(), fixed(), two();
        }""")
    flags = dict(re.findall(r"^symbol (\w+): .*?\) [^,\n]*(.*)", ir, re.M))
    assert flags == {
        "f": ", defined", "get": ", returns nonnull, returns owned, family pool",
        "put": ", takes 2, takes 3, family pool", "keep": ", holds 1, family malloc",
        "sized": ", alloc size", "before": ", released by release", "between": "",
        "wrapped": ", malloc, released by release", "fixed": ", released by drop as argument 2",
        "two": ", released by free and others"}


def test_annotations_keep_their_level(tenure, tmp_path):
    ir = lowered(tenure, tmp_path, """
        #include <tenure/annotations.h>
        typedef char *tn_own Text;
        Text f(Text *tn_mut list, char **tn_ref names);
        Text f(Text *list, char **names) { return 0; }""")
    assert re.search(r"result: \*<\w*own>i8", ir)
    assert re.search(r"list: \*<\w*mut>\*<\w*own>i8", ir)
    assert re.search(r"names: \*<\w*ref>\*i8", ir)


def test_spans_are_the_text_that_the_user_wrote(tenure, tmp_path):
    ir = lowered(tenure, tmp_path, """void g(int);
#define TWICE(x) g(x), g(x)
#define KEEP(x) x
void f(int n) {
    g(n + 1);
    TWICE(n);
    KEEP(g(7));
}""")
    assert re.findall(r"call .*// (.*)", ir) == ["5:5+8", "6:5+8 macro", "6:5+8 macro", "7:10+4"]


def test_header_functions_are_lowered_where_they_are_used(tenure, tmp_path):
    write(tmp_path, {"h.h": "static inline void used(void) {}\nstatic inline void idle(void) {}\n",
                     "part.c": "static void included(void) {}\n"})
    ir = lowered(tenure, tmp_path, '#include "h.h"\n#include "part.c"\nvoid f(void) { used(); }')
    assert sorted(functions(ir)) == ["f", "included", "used"]
    assert functions(dump(tenure, "h.h")) == ["used", "idle"]


def test_what_only_gcc_accepts(tenure, tmp_path):
    ir = lowered(tenure, tmp_path, """
        old(n) { int *p = n; void (*call)(int) = old; return undeclared(p, call); }
        int bare(void) { return; }
        void valued(void) { return 1; }
        void drop(void *);
        void *make(void) __attribute__((malloc, malloc(drop)));
        int labelled(int n) { switch (n) { case 1: int m = n; return m; default: } return 0; }""")
    assert functions(ir) == ["old", "bare", "valued", "labelled"]


def test_computed_gotos_reach_their_labels(tenure, tmp_path):
    ir = lowered(tenure, tmp_path, """
        int f(int n) {
            static void *table[] = {&&one, &&two};
            goto *table[n];
            one: return 1; two: return 2; never: return 4;
        }""")
    assert re.findall(r"result = (\d)", ir) == ["1", "2"]


def test_asm_goto_reaches_its_labels_and_no_others(tenure, tmp_path):
    ir = lowered(tenure, tmp_path, """
        #define JUMP(...) asm volatile goto("j: %l1 (" : : "r"(n ? ')' : 0) : "cc" : __VA_ARGS__)
        #define LOCAL(a, b) ({ __label__ yes; JUMP(yes); return a; yes: return b; })
        int f(int n) {
            asm("goto (" : "=r"(n));
            JUMP(one, two);
            return 0;
            one: return 1; never: return 9; two: return 2;
        }
        int g(int n) { if (0) LOCAL(8, 9); LOCAL(3, 4); if (0) LOCAL(8, 9); }""")
    assert not flawed(ir) and re.findall(r"result = (\d)", ir) == ["0", "1", "2", "3", "4"]
    assert "opaque(%2)" in ir


@pytest.mark.parametrize("inner", ["{}", "{{ {} }}"], ids=["into scopes", "out of scopes"])
def test_a_ladder_of_labels_grows_linearly(tenure, tmp_path, inner):
    def size(count):
        steps = "".join(f"char *p{i} = get(); if (!p{i}) goto e{i};\n" for i in range(count))
        labels = "".join(f"e{i}: get();\n" for i in reversed(range(count)))
        text = f"char *get(void); void f(void) {{ {inner.format(steps)} {labels} }}"
        return lowered(tenure, tmp_path, text).count("\n")

    assert size(2000) < 5 * size(500)
