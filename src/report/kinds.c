/* The kinds of finding. */
#include "report/kinds.h"

#include <string.h>

const Kind finding_kinds[] = {
    {"leak", "A resource is never released", 772},
    {"use-after-free", "A resource is used after its release", 416},
    {"double-free", "A resource is released twice", 415},
    {"dangling", "The address of a local outlives it", 562},
    {"invalid-free", "Something is released that this function cannot release", 763},
    {"use-after-move", "An owner is used after it was moved or released", 416},
    {"uninitialized", "An annotated pointer is used before it has a value", 824},
    {"move-while-borrowed", "An owner is moved or released while it is borrowed", 416},
    {"assign-while-borrowed", "A place is changed while it is borrowed", 0},
    {"use-while-borrowed", "A place is read while it is borrowed mutably", 0},
    {"two-mutable-borrows", "A place is borrowed mutably twice at once", 0},
    {"mutable-and-shared", "A mutable and a shared borrow are in use at once", 0},
    {"write-through-shared", "A place is changed through a shared borrow", 0},
    {"outlives-referent", "A borrow is used after the end of what it borrows", 825},
    {"borrow-escapes", "A parameter's borrow is kept for longer than its prototype allows", 825},
    {"release-of-borrow", "Something that is only borrowed is released", 763},
    {"move-out-of-borrow", "An owner is taken from a borrowed place or an array", 416},
    {"drop-after-move", "A cleanup releases a variable that was moved", 415},
    {"unsequenced", "One operand moves or changes what another uses", 758},
    {"jump-past-owner", "A longjmp or the end of a thread may leave a function that owns something",
     460},
    {"broken-condition", "A function's result and its tn_if disagree", 0},
    {"signature-mismatch", "A function is given to a pointer with other annotations", 0},
    {"bad-annotation", "An annotation makes no sense where it stands", 0},
    {"bad-description", "A type's description and its annotations disagree", 0},
    {"unproved", "Under --strict, a use of a pointer cannot be proved", 0},
    {"not-sendable", "An Rc or a collected pointer is handed to another thread", 362},
    {"skipped-barrier", "A collected object is changed without the write barrier", 0},
    {"untraced-pointer", "A collected pointer is kept where the collector does not look", 825},
    {NULL, NULL, 0},
};

bool kind_exists(const char *name) {
    for (const Kind *kind = finding_kinds; kind->name; kind++)
        if (strcmp(kind->name, name) == 0)
            return true;
    return false;
}

const char *kind_family(const char *name) {
    return strcmp(name, "double-free") == 0 ? "use-after-free" : name;
}
