/* Two cases show that an option may come twice, so the third loses its old value. */
#include <stdlib.h>
#include <string.h>

struct order { char *bread, *cheese, *sauce; };

void order_read_option(struct order *order, int letter, const char *value) {
    switch (letter) {
    case 'b':
        free(order->bread);
        order->bread = strdup(value);
        break;
    case 'c':
        free(order->cheese);
        order->cheese = strdup(value);
        break;
    case 's':
        order->sauce = strdup(value);
        break;
    }
}

void order_clear(struct order *order) {
    free(order->bread);
    free(order->cheese);
    free(order->sauce);
}
