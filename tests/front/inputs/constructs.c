/* Each construct of C and GNU C that has a meaning in the IR. A compiler gives the right trace. */
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

int trace(long value);

static int said(int value) { return trace(value), value; }

#define START i = said(0);
#define EACH(header) for (header)
#define UP_TO(n) ; i < (n);
static void loops(void) {
    int i;
    for (i = 0;;) if (said(i++) > 1) break;
    for (; i < 5;) said(i++);
    for (;; said(i++)) if (i > 6) break;
    for (i = 0; i < 2;) said(i++);
    for (i = 0;; i++) if (said(i) > 1) break;
    for (; i < 4; i++) { if (i == 2) continue; said(i); }
    for (START; i++) if (said(i)) break;
    EACH(UP_TO(3)) said(i++);
    for (int j = 0, k = 3; j < k;) said(j++ + k--);
    for (({ for (; i < 5;) said(i++); }); i < 7;) said(i++ + ';');
    for (; sizeof "for (;;)" > (unsigned)i;) said(i++);
    for (; ({ int n = 0; for (;; n++) if (n) break; i < 11; });) said(i++);
    do { if (i++ & 1) continue; said(i); } while (i < 15);
    while (1) { do { if (i) break; said(-1); } while (0); break; }
}

static void switches(int n) {
    switch (n) {
    case 0: said(10);
    case 1: said(11); break;
    default: said(12); __attribute__((fallthrough));
    case 3 ... 5: said(13); break;
    case -1: switch (n + 1) { case 0: said(14); break; } said(15);
    }
    int left = 2;
    switch (n & 3) do { case 0: said(20); case 3: said(21); case 2: said(22); case 1: said(23); } while (--left);
    switch ((unsigned char)n) case 255: said(24);
    switch ((unsigned)n) { case -1: said(25); }
    switch (sizeof(char)) { case 2: said(26); case 1: said(27); default: said(28); }
}

static void note(int *value) { said(*value); }
#define NOTED __attribute__((cleanup(note)))
static int cleans(int n) {
    NOTED int a = 100;
    for (NOTED int i = 0; i < 3; i++) {
        NOTED int b = 200 + i, c = 300 + i;
        if (n == 0) continue;
        if (n == 1) break;
        if (n == 2) goto out;
        if (n == 3) return a++;
    }
again:;
    { NOTED int d = 400 + n; if (n++ == 4) goto again; }
    said(({ NOTED int e = 500; e + 1; }));
out:
    return n;
}

struct inner { int a[2], b; };
struct outer { int x; struct inner in[2]; union { int u; char c; }; struct { int p, q; }; unsigned bit : 3, : 2; int sign : 4; };
static void show(struct outer o) {
    said(o.x);
    for (int i = 0; i < 2; i++) said(o.in[i].a[0]), said(o.in[i].a[1]), said(o.in[i].b);
    said(o.u), said(o.p), said(o.q), said(o.bit), said(o.sign);
}
static struct inner made(int n) { return (struct inner){{n, n + 1}, n + 2}; }
static void initialisers(void) {
    struct inner whole = made(7);
    show((struct outer){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 3, -2});
    show((struct outer){.in[1].a[1] = 5, 6, 7, .q = 8, 1});
    show((struct outer){1, {whole, {.b = 2}}, .u = 3});
    show((struct outer){1, whole, made(1), .p = 3, 4});
    show((struct outer){.in[0 ... 1].b = 4, .in[1].a = {1}});
    show((struct outer){.in[0] = {1, 2, 3}, .in[0] = {.b = 9}, .x = 4, .x = 0});
    show((struct outer){x: 3});
    show((struct outer){});
    int grid[3][3] = {[0][1] = 1, 2, 3, [2] = {4}, [1][1 ... 2] = 5}, rows[3][2] = {[0 ... 1] = {6, 7}};
    for (int i = 0; i < 9; i++) said(grid[i / 3][i % 3]), said(rows[i / 3][i % 2]);
    int braced = {3}, open[] = {1, [4] = 2, 3};
    said(braced), said(sizeof open), said(open[5]), said(made(3).a[1]);
    union number { int i; long l; } cast = (union number)5L;
    trace(cast.l);
}

struct node { struct node *next; int value; };
static int counter;
static int bump(void) { return ++counter; }
static int first(int list[static 1], int (*function)(void), int other(void)) { list++; return list[-1] + (*function)() + (**other)(); }
static void expressions(int zero) {
    int a = 1, list[4] = {1, 2, 3, 4}, *p = list;
    said(zero ?: 5), said(bump() ?: said(6));
    said(zero && said(1)), said(a || said(2)), said(!zero + !!a + ~a + -a);
    said((zero ? said(3) : a ? said(4) : said(5)) ? 6 : 7);
    said(*p++), said(*++p), said(p - list), said(1[list]), said(*(1 + p)), said((&list[1])[1]);
    list[bump() & 1] += 10, said(list[0]), said(list[1]);
    said(a = a + 1), said(a *= 3), said(a <<= 1), said(a--), said(--a);
    a = a ? a + 1 : 0, said(a);
    a = zero ?: a, said(a);
    a = (zero + 1) && a, said(a);
    a = ({ int b = a; a = 5; b + a; }), said(a);
    struct node c = {0, 3}, b = {&c, 2}, head = {&b, 1}, *n = &head;
    n = n->next = n->next->next, said(n->value);
    unsigned char small = 250;
    said(small += 10), said((signed char)200), said(small - 5 < 0), said(-1 < (unsigned)a);
    bool flag = zero;
    flag += 2, said(flag), flag++, said(flag), flag = 256 + zero, said(flag), flag |= 4, said(flag);
    a = -8, a /= 2u, said(a), a = -8, a %= 3ul, said(a), a = -8, a >>= 1u, said(a);
    struct outer o = {0};
    said(o.bit = 9 + zero), said(o.sign = 15), said(o.bit--), said(--o.bit), said(o.bit - 8 < 0);
    said(first(list, bump, &bump));
    said("text"[1]), said(*"\n"), said(__func__[0]), said(sizeof(bump())), said(counter);
    said(offsetof(struct outer, in[1].b)), said((size_t)&((struct outer *)0)->q);
    said((char *)((void *)list + 4) - (char *)list);
    enum { LOW = -1, HIGH = 1u << 30 } e = LOW;
    said(e < 0), said(HIGH >> 29);
    __auto_type copy = n;
    __typeof__(bump()) typed = copy->value;
    said(typed), said(counter), said(_Alignof(long));
    said(({ __label__ done; if (a) goto done; a = 3; done: a; }));
}

static int for_int(void) { return said(1); }
static int for_pointer(void) { return said(2); }
static void take_int(int n) { said(n); }
static void take_text(char *text) { said(*text + 2); }
static void take_long(long n) { said(n + 3); }
#define KIND(x) _Generic((x), int: take_int, char *: take_text, default: take_long)(x)
#define NUMBER(x) _Generic((x), int: 1, const char *: 2, struct node *: 3, unsigned long: 4, default: 5)
static void choices(int one, const char *text, char array[]) {
    const int fixed = 1;
    KIND(one), KIND(array), KIND(1L), KIND(bump());
    said(NUMBER(text)), said(NUMBER((struct node *)0)), said(NUMBER(sizeof one)), said(NUMBER(1.0)), said(NUMBER(fixed));
    said(_Generic(one, long: 1L, default: 2));
    said(__builtin_choose_expr(__builtin_types_compatible_p(int, long), said(1), said(2)));
    __builtin_choose_expr(1, one, fixed) = 4;
    if (__builtin_expect(!!(one == 4), 0)) said(__builtin_constant_p(3));
    said(__builtin_expect(one, 1));
}

static void rest(va_list list) { said(va_arg(list, int)); }
static void variadic(int count, ...) {
    va_list list, again;
    va_start(list, count);
    said(va_arg(list, int));
    va_copy(again, list);
    said(*va_arg(list, const char *));
    said(va_arg(again, const char *)[1]);
    rest(again);
    va_end(again), va_end(list);
}

static void atomics(void) {
    int n = 1, in = 7, out;
    said(__atomic_fetch_add(&n, 2, 5)), said(__atomic_sub_fetch(&n, 1, 5)), said(__atomic_load_n(&n, 5));
    said(__atomic_exchange_n(&n, 12, 5)), said(__atomic_and_fetch(&n, 6, 5));
    __atomic_exchange(&n, &in, &out, 5), said(out), __atomic_load(&n, &out, 5), said(out);
    __atomic_store_n(&n, 3, 5), said(__sync_fetch_and_or(&n, 8)), said(__sync_add_and_fetch(&n, 1));
    said(__sync_fetch_and_and(&n, 4)), said(__sync_val_compare_and_swap(&n, 4, 9)), said(n);
    said(__sync_lock_test_and_set(&n, 1)), __sync_lock_release(&n), __sync_synchronize(), said(n);
    atomic_int count = 0;
    atomic_init(&count, 5), said(atomic_fetch_sub(&count, 1)), count++, count += 2, said(count);
    atomic_store(&count, 1), atomic_thread_fence(memory_order_seq_cst), said(atomic_load(&count));
}

static const struct operations { int id; int (*act)(void); } table[] = {{1, for_int}, [2].act = for_pointer};
static const struct operations *chosen = &(struct operations){.act = bump};
static long start = 4 * 5;
static int old_style(a, b) int a; char *b; { return a + *b; }
static void statics(void) {
    static int calls = 3;
    extern int shared;
    said(calls++), said(shared++), trace(start), table[0].act(), table[2].act(), said(chosen->act());
    said(old_style(1, "a"));
}
int shared;

void run(void) {
    loops();
    for (int n = -1; n < 7; n++) switches(n), said(cleans(n));
    initialisers();
    expressions(0);
    choices(1, "", (char[2]){0});
    variadic(3, 4, "xy", 6);
    atomics();
    statics(), statics();
}
