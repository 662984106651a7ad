/* Nothing is known of `tide_open`, but its one caller releases the result on another path. */
struct tide;

struct tide *tide_open(const char *port);
int tide_height(const struct tide *tide);
void tide_free(struct tide *tide);

int can_sail(const char *port) {
    struct tide *tide = tide_open(port);
    if (!tide)
        return 0;
    if (tide_height(tide) < 2)
        return 0;
    tide_free(tide);
    return 1;
}
