/* A small Lisp on the generational collector: `lisp < queens.lisp`. */
#include "eval.h"
#include "read.h"

int main(void) {
    values_open();
    define_builtins();
    while (more_to_read(stdin))
        eval(read_value(stdin), NULL);
    tn_gc_statistics statistics = tn_gc_stats(values_heap());
    fprintf(
        stderr,
        "allocated %zu KiB in a heap of at most %zu KiB; the longest of %zu pauses took %.2f ms\n",
        statistics.allocated_bytes / 1024, statistics.peak_heap_bytes / 1024, statistics.pauses,
        (double)statistics.longest_pause_ns / 1e6);
    values_close();
    return 0;
}
