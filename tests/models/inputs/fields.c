/* A field that is given a reference owns it. */
#include <Python.h>

struct order {
    PyObject *drink, *guest, *table;
};

struct order *order_new(PyObject *drink, PyObject *guest, PyObject *table) {
    struct order *order = calloc(1, sizeof *order);
    if (!order)
        return NULL;
    order->drink = Py_NewRef(drink);
    order->guest = guest;
    Py_INCREF(guest);
    order->table = table;
    return order;
}

void order_free(struct order *order) {
    Py_DECREF(order->drink);
    free(order); //~ leak
}
