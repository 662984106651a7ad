/* Nodes, tables and byte arrays on tenure's collector or, with -DBOEHM, on Boehm's. Both have their
 * default settings. */
#ifndef TENURE_BENCH_COLLECTED_H
#define TENURE_BENCH_COLLECTED_H

#include "../collector_workloads/workload.h"
#include "harness.h"

TN_DECLARE(Node);
struct Node {
    long key;
    tn_gc_t(Node) const left, right;
};
TN_TYPE(Node, NULL, TN_FIELD(tn_gc_t(Node), left), TN_FIELD(tn_gc_t(Node), right));

TN_DECLARE(Table);
struct Table {
    size_t length;
    tn_gc_t(Node) const at[];
};
TN_TYPE(Table, NULL, TN_TAIL(tn_gc_t(Node), at, length));

TN_DECLARE(Bytes);
struct Bytes {
    size_t length;
    char at[];
};
TN_TYPE(Bytes, NULL, TN_TAIL(char, at, length));

static inline int run_collected(const Workload *table, const char *name) {
#ifdef BOEHM
    GC_INIT();
#else
    OPEN_HEAP();
#endif
    return run_workload(table, name);
}

#endif
