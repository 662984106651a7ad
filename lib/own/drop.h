/* Deep drops of arrays; <tenure/scope.h> has those of single values. */
#ifndef TENURE_OWN_DROP_H
#define TENURE_OWN_DROP_H

#include <tenure/type.h>

/* Arranges for `tn_array_delete_` to run on a shallower stack. */
__attribute__((cold, visibility("hidden"))) void tn_drop_deep_array(const tn_type *element,
                                                                    void *data, size_t length);

#endif
