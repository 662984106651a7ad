/* What inference has found out, for the files that answer questions about it. */
#ifndef TENURE_INFER_INFERENCE_H
#define TENURE_INFER_INFERENCE_H

#include "infer/cache/memo.h"
#include "infer/infer.h"

struct Inference {
    Knowledge knowledge;
    CallGraph *graph;
    Models *models;
    Analysis *analyses; /* by routine */
    Memo *memo;         /* NULL without a cache */
    GPtrArray *pools;
    unsigned jobs;
    GHashTable *focus;
};

/* NULL when the function has no source, or could not be analysed. */
const Summary *inference_summary(const Inference *inference, const Entity *function);

/* Adds to the report's coverage. */
void infer_coverage(const Inference *inference, Report *report);

#endif
