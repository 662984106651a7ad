/* Inference on unannotated code: what each function does to ownership, and where that goes wrong.
 */
#ifndef TENURE_INFER_INFER_H
#define TENURE_INFER_INFER_H

#include <glib.h>
#include <tenure/annotations.h>

#include "cache/cache.h"
#include "ir/range.h"
#include "link/program.h"
#include "model/model.h"
#include "report/finding.h"

typedef struct Inference Inference;

typedef struct {
    unsigned jobs;                  /* 0: one for each core */
    const char *const *model_files; /* ends with NULL, and may itself be NULL */
    const CacheKey *unit_keys;      /* by module; NULL to do without the cache */
    /* The set of files whose functions are searched for faults; NULL for all. */
    GHashTable *focus;
    /* Called now and then, from any thread, with the number of functions done. May be NULL. */
    void (*progress)(void *context, uint32_t done, uint32_t total);
    void *context;
} InferOptions;

/* How paths are shown to the user. */
typedef struct {
    const char *(*shorten)(const void *context, const char *file);
    const void *context;
} FileNames;

/* Can the file be read as a model? */
bool infer_check_model(const char *path, GError **error);

/* A key that also depends on what the model files hold. The list may be NULL. */
CacheKey infer_key_add_models(CacheKey key, const char *const *model_files);

/* Summarises every function. The result is the same for any number of jobs. */
Inference *tn_own infer_program(const Program *program, const InferOptions *options);
void infer_free(Inference *tn_own inference);

/* Adds the findings and the functions that ran out of budget (not bodies with a flaw). */
void infer_report(const Inference *inference, Report *report);

void infer_visit_model_lines(const Inference *inference, LineVisitor *visit, void *context);

/* The function's line for a file of models, or NULL when it could not be analysed. `counted` is the
 * family for objects with a count. */
char *tn_own infer_model(const Inference *inference, const Entity *function, const char *counted);

/* Whether a shipped model holds for the function although it has source. */
bool infer_has_shipped_model(const Inference *inference, const Entity *function);

/* How many bodies were analysed. */
uint32_t infer_function_count(const Inference *inference);

/* What the ownership table says of a field, or of a global, in the same form. */
char *tn_own infer_explain_member(const Inference *inference, const Member *member,
                                  const FileNames *names);
char *tn_own infer_explain_global(const Inference *inference, const Entity *global,
                                  const FileNames *names);

/* What became of the objects that the function makes or releases on a line, or on any when that is
 * 0. Empty when it does neither. */
char *tn_own infer_why(const Inference *inference, const Entity *function, uint32_t line,
                       const FileNames *names);

/* The contract of a function in plain words, one clause a line. */
char *tn_own infer_explain(const Inference *inference, const Entity *function);

typedef enum {
    PARAMETER_UNKNOWN,  /* no source and no model, or it differs between paths */
    PARAMETER_READ,     /* only looked at during the call, if at all */
    PARAMETER_WRITTEN,  /* written through during the call, and not kept */
    PARAMETER_KEPT,     /* may be stored where it outlives the call */
    PARAMETER_RELEASED, /* released on every path on which it is not NULL */
    PARAMETER_RESIZED,  /* released unless the result is NULL, as by `realloc` */
} ParameterRole;

typedef enum {
    RESULT_UNKNOWN,
    RESULT_OWNED,    /* a new object that the caller must release, or NULL (or a failure code) */
    RESULT_BORROWED, /* points into the parameters in `lenders`, or NULL */
    RESULT_STATIC,   /* a literal or a global, or NULL */
} ResultRole;

typedef struct {
    ResultRole role;
    uint64_t lenders; /* bit 0 is the first parameter */
} ResultContract;

/* What is sure about a function, inferred or from a model. Parameters count from 0. */
ParameterRole infer_parameter_role(const Inference *inference, const Entity *function,
                                   uint32_t parameter);
/* The same, of the calls whose result is in the range. */
ParameterRole infer_parameter_role_when(const Inference *inference, const Entity *function,
                                        uint32_t parameter, Range result);
ResultContract infer_result(const Inference *inference, const Entity *function);
bool infer_never_returns(const Inference *inference, const Entity *function);

/* Is the field given new objects and nothing else, and are they released through it? */
bool infer_member_owns(const Inference *inference, const Member *member);

#endif
