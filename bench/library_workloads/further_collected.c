/* A collector's work on a graph that is rewired, and on texts that are joined. */
#include "collected.h"

/* Random walks move edges of an old graph, and now and then replace a vertex. */
static long graph(void) {
    enum { VERTICES = 200000, WALKS = 1000000, WALK = 4 };
    uint64_t random = seed_of(0);
    Table *vertices = NEW_TAIL(Table, VERTICES);
    for (int index = 0; index < VERTICES; index++)
        SET(vertices->at[index], NEW(Node, .key = index));
    for (int index = 0; index < VERTICES; index++) {
        SET(vertices->at[index]->left, vertices->at[random_below(&random, VERTICES)]);
        SET(vertices->at[index]->right, vertices->at[random_below(&random, VERTICES)]);
    }
    for (int walk = 0; walk < WALKS; walk++) {
        size_t index = random_below(&random, VERTICES);
        Node *from = vertices->at[index], *to = from;
        uint64_t turns = random_word(&random);
        for (int step = 0; step < WALK; step++)
            to = turns >> step & 1 ? to->left : to->right;
        SET(from->left, to);
        SET(to->right, vertices->at[random_below(&random, VERTICES)]);
        if (walk % 4 == 0)
            SET(vertices->at[index], NEW(Node, walk, to, from->right));
    }
    use(vertices);
    return WALKS;
}

TN_DECLARE(Texts);
struct Texts {
    size_t length;
    tn_gc_t(Bytes) const at[];
};
TN_TYPE(Texts, NULL, TN_TAIL(tn_gc_t(Bytes), at, length));

/* As a script's `text += piece`: each step copies one of many texts, until it is long. */
static long texts(void) {
    enum { TEXTS = 5000, STEPS = 600000, LONGEST = 3000 };
    uint64_t random = seed_of(0);
    Texts *all = NEW_TAIL(Texts, TEXTS);
    for (int step = 0; step < STEPS; step++) {
        size_t index = random_below(&random, TEXTS), piece = random_size(&random, 2, 8);
        const Bytes *old = all->at[index];
        size_t kept = old && old->length < LONGEST ? old->length : 0;
        Bytes *joined = NEW_TAIL(Bytes, kept + piece);
        if (kept)
            memcpy(joined->at, old->at, kept);
        memset(joined->at + kept, 'a', piece);
        SET(all->at[index], joined);
    }
    use(all);
    return STEPS;
}

int main(int argc, char **argv) {
    static const Workload table[] = {{"gc-graph", graph}, {"gc-texts", texts}, {0}};
    return run_collected(table, argv[argc > 0]);
}
