#include "cell.h"

cell cell_repeat(cell text, cell times) {
    if (cell_kind(text) != CELL_TEXT) {
        cell_free(text);
        cell_free(times);
        return cell_error();
    }
    if (cell_kind(times) != CELL_NUMBER) {
        cell_free(times);
#ifdef FIXED
        cell_free(text);
#endif
        return cell_error();
    }
    double n = times.as.number;
    cell_free(times);
    return cell_number(cell_length(text) * n);
}
