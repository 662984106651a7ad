/* Sets of points, as sorted runs. */
#include "borrow/points.h"

enum { SHORT_LIST = 48 };

static gint compare_runs(gconstpointer a, gconstpointer b) {
    uint32_t left = ((const Run *)a)->first, right = ((const Run *)b)->first;
    return (left > right) - (left < right);
}

static uint32_t runs_end(Runs list, uint32_t point) {
    uint32_t low = 0, high = list.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (list.runs[middle].last < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low < list.count && list.runs[low].first <= point ? list.runs[low].last + 1 : point;
}

uint32_t points_end(const Points *points, uint32_t point) {
    for (;;) {
        uint32_t end = runs_end(points->own, runs_end(points->shared, point));
        if (end == point)
            return end;
        point = end;
    }
}

/* Sorts and joins the runs in place, leaving out those that `covered` has. */
static void normalise(GArray *scratch, Runs covered) {
    Run *runs = (Run *)scratch->data;
    uint32_t count = 0;
    for (uint32_t i = 0; i < scratch->len; i++)
        if (runs_end(covered, runs[i].first) <= runs[i].last)
            runs[count++] = runs[i];
    g_array_set_size(scratch, count);
    g_array_sort(scratch, compare_runs);
    count = 0;
    for (uint32_t i = 0; i < scratch->len; i++) {
        if (count && runs[i].first <= runs[count - 1].last + 1)
            runs[count - 1].last = MAX(runs[count - 1].last, runs[i].last);
        else
            runs[count++] = runs[i];
    }
    g_array_set_size(scratch, count);
}

Points points_unite(Pool *pool, const Points *parts, uint32_t count, GArray *scratch) {
    Points united = {0};
    for (uint32_t i = 0; i < count; i++)
        if (parts[i].shared.count > united.shared.count)
            united.shared = parts[i].shared;
    for (uint32_t i = 0; i < count; i++) {
        g_array_append_vals(scratch, parts[i].own.runs, parts[i].own.count);
        if (parts[i].shared.runs != united.shared.runs)
            g_array_append_vals(scratch, parts[i].shared.runs, parts[i].shared.count);
    }
    normalise(scratch, united.shared);
    Runs *list = &united.own;
    if (scratch->len > SHORT_LIST) {
        g_array_append_vals(scratch, united.shared.runs, united.shared.count);
        normalise(scratch, (Runs){0});
        list = &united.shared;
    }
    if (scratch->len)
        *list = (Runs){pool_copy(pool, scratch->data, scratch->len * sizeof(Run)), scratch->len};
    g_array_set_size(scratch, 0);
    return united;
}
