#include <stdlib.h>

struct hose {
    int status;
};

struct hose burst_hose = {1};

int hose_destroy(struct hose *hose) {
    if (hose == &burst_hose)
        return hose->status;
    int status = hose->status;
    free(hose);
    return status;
}

int water(struct hose *hose) {
    if (hose_destroy(hose))
        return hose_destroy(hose);
    return 0;
}
