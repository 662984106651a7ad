/* A ring of dancers is released from any one of them, so a step to the next loses nothing. */
struct dancer;

struct dancer *ring_new(int count);
struct dancer *neighbour(const struct dancer *dancer);
void ring_free(struct dancer *any);

void waltz(void) { struct dancer *ring = ring_new(2); ring_free(ring); }
void reel(void) { struct dancer *ring = ring_new(8); ring_free(ring); }

void change_places(void) {
    struct dancer *dancer = ring_new(4);
    dancer = neighbour(dancer);
    ring_free(dancer);
}
