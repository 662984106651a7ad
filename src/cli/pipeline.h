/* From the user's inputs to analysed programs: open, load, link, infer. */
#ifndef TENURE_CLI_PIPELINE_H
#define TENURE_CLI_PIPELINE_H

#include "cli/inputs.h"
#include "gate/revision.h"
#include "infer/infer.h"
#include "project/project.h"
#include "report/report.h"

typedef struct {
    const Inputs *inputs;
    const Revision *revision;
    Project *project;
    const LoadedProject *loaded;
} Pipeline;

/* Parses the project, as it was at `revision` unless that is NULL. What could not be parsed is
 * added to the report. */
Pipeline *pipeline_load(const Inputs *inputs, const Revision *revision, Report *report,
                        GError **error);
void pipeline_free(Pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pipeline, pipeline_free)

/* The program and its inference live only during the call. */
typedef void ProgramVisitor(const Program *program, const Inference *inference, void *context);

/* Links and analyses each program of the configuration, then the remaining files as one more, and
 * counts their functions in the report. */
void pipeline_analyse(const Pipeline *pipeline, Report *report, ProgramVisitor *visit,
                      void *context);

typedef void Reporter(const Pipeline *pipeline, Report *report, const void *context);

/* Adds to the report what `analyse` would, from the cache where it can. `purpose` must tell apart
 * all that `analyse` depends on besides the pipeline. */
void pipeline_report(const Pipeline *pipeline, const char *purpose, Report *report,
                     Reporter *analyse, const void *context);

/* Prints the errors and warnings of a settled report, with advice where there is some. */
void pipeline_complain(const Pipeline *pipeline, const Report *report, bool use_colour);

#endif
