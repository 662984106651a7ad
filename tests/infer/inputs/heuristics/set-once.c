/* A count of zero says that the shop has no sign yet. */
#include <stdlib.h>
#include <string.h>

struct shop { char *sign; int visits; };

struct shop *shop_reopen(const char *name, int visits) {
    struct shop *shop = calloc(1, sizeof *shop);
    if (shop && visits)
        *shop = (struct shop){strdup(name), visits};
    return shop;
}

void shop_visit(struct shop *shop) {
    if (shop->visits == 0)
        shop->sign = strdup("open");
    shop->visits++;
}

void shop_free(struct shop *shop) {
    free(shop->sign);
    free(shop);
}

void shop_rename(struct shop *shop, const char *name) {
    free(shop->sign);
    shop->sign = strdup(name);
}
