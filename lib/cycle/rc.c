/* Rc and its Weak, off the fast path. */
#include "rc.h"

#include "table.h"

enum { WEAK_LIMIT = 1 << 29 };

/* When the drop is put off, this runs again, with the value already forgotten. */
void tn_rc_destroy_(void *value) {
    RcHeader *header = tn_rc_header_of_(value);
    const tn_type *type = rc_plan(header)->type;
    if (type->traits & TN_DROPS) {
        table_forget(header);
        if (!tn_drop_enter_(tn_rc_destroy_, value, type))
            return;
        if (type->drop && !(header->flags & RC_CONDEMNED))
            type->drop(value);
        type->drop_fields(value);
        if (!tn_drop_leave_(tn_rc_release_weak_, value))
            return;
    }
    rc_release_block(header);
}

bool tn_rc_is_unique_(const void *value) {
    const RcHeader *header = tn_rc_header_of_(value);
    return header->strong == 1 && header->weak == 1;
}

/* A revived value has had its drop, and would get a second one outside. */
bool tn_rc_unwrap_(void *value, void *out) {
    RcHeader *header = tn_rc_header_of_(value);
    if (header->strong != 1 || header->flags & RC_CONDEMNED)
        return false;
    header->strong = 0;
    table_forget(header);
    __builtin_memcpy(out, value, rc_plan(header)->type->size);
    rc_release_block(header);
    return true;
}

size_t tn_rc_count_(const void *value) {
    return value ? tn_rc_header_of_(value)->strong : 0;
}

void *tn_rc_upgrade_(const void *value) {
    if (!tn_rc_count_(value) || tn_rc_header_of_(value)->flags & RC_CONDEMNED)
        return NULL;
    return tn_rc_add_(value);
}

void *tn_rc_add_weak_(const void *value) {
    if (value && ++tn_rc_header_of_(value)->weak > WEAK_LIMIT)
        tn_count_overflow_(value);
    return (void *)value;
}

void tn_rc_release_weak_(void *value) {
    if (value)
        rc_release_block(tn_rc_header_of_(value));
}
