/* packages: python3-embed */
#include <Python.h>

static volatile int sink;

/* Text is neither recycled nor tracked by the collector, so a sanitizer sees what becomes of it. */
static PyObject *text(void) {
    return PyUnicode_FromFormat("tea for %d", 2);
}

void set_up(void) {
    Py_InitializeEx(0);
}

void fine_new_reference(void) {
    PyObject *name = text();
    sink = name && PyUnicode_GetLength(name);
    Py_XDECREF(name);
}

void fault_new_reference(void) {
    PyObject *name = text();
    sink = name && PyUnicode_GetLength(name);
} //~ leak

void fault_extra_reference(void) {
    PyObject *name = text();
    if (!name)
        return;
    Py_INCREF(name);
    Py_DECREF(name);
} //~ leak

void fault_buffer_of_released(void) {
    PyObject *name = text();
    if (!name)
        return;
    const char *bytes = PyUnicode_AsUTF8(name);
    Py_DECREF(name);
    sink = bytes && bytes[0]; //~ use-after-free
}

void fault_released_twice(void) {
    PyObject *name = text();
    if (!name)
        return;
    Py_DECREF(name);
    Py_DECREF(name); //~ double-free
}

static int append(PyObject *list, PyObject *item) {
    return PyList_Append(list, item);
}

void fine_kept_by_list(void) {
    PyObject *list = PyList_New(0), *name = text();
    if (list && name && append(list, name) == 0) {
        Py_DECREF(name);
        sink = (int)PyUnicode_GetLength(name);
    } else {
        Py_XDECREF(name);
    }
    Py_XDECREF(list);
}

void fault_append_does_not_steal(void) {
    PyObject *list = PyList_New(0);
    if (!list)
        return;
    PyList_Append(list, text()); //~ leak
    Py_DECREF(list);
}

void fine_stolen(void) {
    PyObject *pair = PyTuple_New(2), *name = pair ? text() : NULL;
    if (name) {
        Py_INCREF(name);
        PyTuple_SET_ITEM(pair, 0, name);
        PyTuple_SetItem(pair, 1, name);
    }
    Py_XDECREF(pair);
}

void fault_released_after_stolen(void) {
    PyObject *single = PyTuple_New(1), *name = single ? text() : NULL;
    if (name) {
        PyTuple_SetItem(single, 0, name);
        Py_DECREF(name); //~ double-free
        sink = (int)Py_REFCNT(PyTuple_GET_ITEM(single, 0));
    }
    Py_XDECREF(single);
}

void fine_format_steals(void) {
    PyObject *single = Py_BuildValue("(N)", text());
    Py_XDECREF(single);
}

void fault_format_shares(void) {
    PyObject *single = Py_BuildValue("(O)", text()); //~ leak
    Py_XDECREF(single);
}

void fine_borrowed_and_held(void) {
    PyObject *single = Py_BuildValue("(s)", "tea for two");
    if (!single)
        return;
    PyObject *item = PyTuple_GetItem(single, 0);
    Py_XINCREF(item);
    Py_DECREF(single);
    sink = item && Py_REFCNT(item);
    Py_XDECREF(item);
}

void fault_borrowed_outlives_owner(void) {
    PyObject *single = Py_BuildValue("(s)", "tea for two");
    if (!single)
        return;
    PyObject *item = PyTuple_GetItem(single, 0);
    Py_DECREF(single);
    sink = item && Py_REFCNT(item); //~ use-after-free
}

void fault_borrowed_is_released(void) {
    PyObject *single = Py_BuildValue("(s)", "tea for two");
    if (!single)
        return;
    Py_XDECREF(PyTuple_GetItem(single, 0)); //~ invalid-free
    sink = (int)Py_REFCNT(PyTuple_GET_ITEM(single, 0));
    Py_DECREF(single);
}

void fine_tested_by_the_exception(void) {
    PyObject *name = text();
    if (PyErr_Occurred())
        return;
    Py_DECREF(name);
}

void fault_memory(void) {
    char *block = PyMem_Malloc(8);
    sink = block != NULL;
} //~ leak

void fine_argument(void) {
    PyObject *arguments = Py_BuildValue("(s)", "tea for two"), *first, *second = Py_None;
    if (arguments && PyArg_ParseTuple(arguments, "O|O", &first, &second)) {
        Py_INCREF(first);
        sink = second == Py_None;
        Py_DECREF(first);
    }
    Py_XDECREF(arguments);
}

void fault_argument_is_held(void) {
    PyObject *arguments = Py_BuildValue("(s)", "tea for two"), *first;
    if (arguments && PyArg_ParseTuple(arguments, "O", &first))
        Py_INCREF(first);
    Py_XDECREF(arguments);
} //~ leak

static PyObject *as_text(PyObject *value) {
    if (!PyUnicode_Check(value))
        return PyObject_Str(value);
    Py_INCREF(value);
    return value;
}

void fault_argument_or_new(void) {
    PyObject *value = text();
    if (!value)
        return;
    PyObject *name = as_text(value);
    sink = name && !PyUnicode_GetLength(name);
    Py_DECREF(value);
} //~ leak
