/* Many Arcs, each of which is cloned a few dozen times. arcs.rs does the same in Rust. */
#include <tenure.h>

#include "harness.h"

/* Each version of a table shares all but four cells with the one before. The last eight are kept.
 */
static long snapshots(void) {
    enum { CELLS = 256, VERSIONS = 20000, KEPT = 8 };
    tn_arc_t(long) *kept[KEPT] = {malloc(CELLS * sizeof **kept)};
    for (long cell = 0; cell < CELLS; cell++)
        kept[0][cell] = tn_arc_new(long, cell);
    for (long version = 1; version <= VERSIONS; version++) {
        tn_arc_t(long) *next = malloc(CELLS * sizeof *next), *oldest = kept[version % KEPT];
        for (int cell = 0; cell < CELLS; cell++)
            next[cell] = tn_clone(kept[(version - 1) % KEPT][cell]);
        for (long change = 0; change < 4; change++) {
            size_t cell = (version * 4 + change) * 37 % CELLS;
            tn_release(next[cell]);
            next[cell] = tn_arc_new(long, version);
        }
        for (int cell = 0; oldest && cell < CELLS; cell++)
            tn_release(oldest[cell]);
        free(oldest);
        kept[version % KEPT] = use(next);
    }
    return VERSIONS * CELLS;
}

int main(int argc, char **argv) {
    static const Workload table[] = {{"arc-snapshots", snapshots}, {0}};
    return run_workload(table, argv[argc > 0]);
}
