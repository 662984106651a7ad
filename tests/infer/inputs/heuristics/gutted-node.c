/* `rota_free` releases what each shift holds, and forgets the shift. */
#include <stdlib.h>
#include <string.h>

struct shift { struct shift *next; char *name; };
struct rota { struct shift *first; };

void rota_add(struct rota *rota, const char *name) {
    struct shift *shift = malloc(sizeof *shift);
    if (!shift)
        return;
    shift->name = strdup(name);
    shift->next = rota->first;
    rota->first = shift;
}

void shift_free(struct shift *shift) {
    free(shift->name);
    free(shift);
}

void rota_free(struct rota *rota) {
    struct shift *shift, *next;
    for (shift = rota->first; shift; shift = next) {
        next = shift->next;
        free(shift->name);
    }
}
