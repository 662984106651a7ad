/* tenure-front: answers requests from tenure, one at a time, until its standard input closes.
 *
 * It is a process of its own so that a crash in libclang loses one file, and so that commands that
 * parse nothing do not pay for loading libclang.
 */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/exhaustion.h"
#include "front/jobs.h"
#include "front/substitutes.h"

/* Parsing and lowering both recurse as deep as the source nests. Untouched pages cost nothing, but
 * they count against a cap. */
static size_t stack_size(void) {
    struct rlimit space, data;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return MIN((size_t)1 << 30, MIN(space.rlim_cur, data.rlim_cur) / 8) & ~(size_t)0xffff;
}

static const struct {
    const char *name;
    GVariant *(*answer)(const Request *request);
} JOBS[] = {
    {"lower", answer_lower},
    {"parse", answer_parse},
    {"precompile", answer_precompile},
    {"survey", answer_survey},
};

static GVariant *answer(GVariant *message) {
    static Substitutes substitutes; /* only the first request has them */
    const char *name;
    g_autoptr(GVariant) packed = NULL, texts = NULL, details = NULL;
    g_variant_get(message, "(&s@" SOURCE_TYPE "@" SUBSTITUTES_TYPE "v)", &name, &packed, &texts,
                  &details);
    if (!substitutes.all)
        substitutes = substitutes_new(texts);
    g_autoptr(Source) source = source_unpack(packed);
    /* A build folder that is gone is no obstacle, as the flags have absolute paths. */
    if (chdir(source->folder) != 0 && chdir("/") != 0)
        return NULL;
    g_autoptr(GVariant) chosen = g_variant_ref_sink(substitutes_for(&substitutes, source->path));
    bool withholds = g_variant_n_children(chosen) < g_variant_n_children(substitutes.all);
    Request request = {.source = source,
                       .substitutes = chosen,
                       .all_substitutes = withholds ? substitutes.all : NULL,
                       .details = details};
    for (size_t i = 0; i < G_N_ELEMENTS(JOBS); i++)
        if (g_str_equal(name, JOBS[i].name))
            return g_variant_ref_sink(JOBS[i].answer(&request));
    return NULL;
}

static void *serve(G_GNUC_UNUSED void *unused) {
    for (;;) {
        g_autoptr(GVariant) request = wire_receive(STDIN_FILENO, REQUEST_TYPE);
        g_autoptr(GVariant) reply = request ? answer(request) : NULL;
        if (!reply || !wire_send(STDIN_FILENO, reply))
            exit(0); /* ASan cannot end a thread that LLVM has given a signal stack */
    }
}

int main(void) {
    if (isatty(STDIN_FILENO)) {
        fputs("tenure-front is started by tenure, and is of no use by hand.\n", stderr);
        return 2;
    }
    exhaustion_watch("", WORKER_OUT_OF_MEMORY);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* a core file would land in the user's tree */
    g_setenv("LIBCLANG_NOTHREADS", "1", true);
    g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", true);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size());
    pthread_t thread;
    if (pthread_create(&thread, &attributes, serve, NULL) == 0)
        pthread_join(thread, NULL);
    else
        serve(NULL); /* the address space is limited */
    return 0;
}
