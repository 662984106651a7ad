/* One thread polls all workers. Each has one job at a time, so that a death names its job. */
#include "project/workers.h"

#include <errno.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/exhaustion.h"
#include "base/installation.h"

typedef struct {
    pid_t process; /* 0 when there is none */
    int socket;
    Job *job;
} Worker;

struct Workers {
    GSequence *waiting; /* of Job */
    GVariant *substitutes;
    unsigned limit, busy;
    Worker all[];
};

static GVariant *pack_substitutes(GHashTable *substitutes) {
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE(SUBSTITUTES_TYPE));
    g_autoptr(GList) paths = substitutes ? g_hash_table_get_keys(substitutes) : NULL;
    for (GList *path = paths; path; path = path->next) {
        GBytes *text = g_hash_table_lookup(substitutes, path->data);
        g_variant_builder_add(&list, "(^ay@ay)", path->data,
                              g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, text, true));
    }
    return g_variant_ref_sink(g_variant_builder_end(&list));
}

Workers *workers_new(unsigned limit, GHashTable *substitutes) {
    enum { MOST_WORKERS = 256 };
    limit = MIN(limit ? limit : g_get_num_processors(), MOST_WORKERS);
    Workers *workers = g_malloc0(sizeof *workers + limit * sizeof(Worker));
    workers->limit = limit;
    workers->waiting = g_sequence_new(NULL);
    workers->substitutes = pack_substitutes(substitutes);
    return workers;
}

static int most_urgent_first(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data) {
    gint64 first = ((const Job *)a)->urgency, second = ((const Job *)b)->urgency;
    return (first < second) - (first > second);
}

void workers_add(Workers *workers, Job job) {
    job.details = g_variant_ref_sink(job.details ? job.details : g_variant_new("()"));
    g_sequence_insert_sorted(workers->waiting, g_memdup2(&job, sizeof job), most_urgent_first,
                             NULL);
}

/* Returns why it failed, or NULL. */
static char *start(Worker *worker) {
    g_autofree char *program = installation_helper("tenure-front");
    int ends[2], failure = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        failure = errno;
    } else {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
        failure = posix_spawn(&worker->process, program, &actions, NULL, (char *[]){program, NULL},
                              environ);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        worker->socket = ends[0];
        if (failure)
            close(ends[0]);
    }
    return failure ? g_strdup_printf("cannot start %s: %s", program, g_strerror(failure)) : NULL;
}

/* Returns its wait status. */
static int stop(Worker *worker) {
    int status = 0;
    close(worker->socket);
    TEMP_FAILURE_RETRY(waitpid(worker->process, &status, 0));
    worker->process = 0;
    return status;
}

static char *describe_death(int status) {
    enum { CANNOT_LOAD = 127 };
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code == WORKER_OUT_OF_MEMORY || (code == CANNOT_LOAD && exhaustion_has_cap()))
        return g_strdup("memory ran out while it was parsed");
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return g_strdup("the parser was killed, most likely because memory ran out");
    if (WIFSIGNALED(status) && exhaustion_has_cap())
        return g_strdup_printf("the parser stopped (%s), most likely because memory ran out",
                               g_strsignal(WTERMSIG(status)));
    if (WIFSIGNALED(status))
        return g_strdup_printf("the parser crashed (%s)", g_strsignal(WTERMSIG(status)));
    return g_strdup_printf("the parser stopped with status %d", WEXITSTATUS(status));
}

static void conclude(Job *job, GVariant *answer, const char *failure) {
    job->handle(answer, failure, job->data);
    g_variant_unref(job->details);
    g_free(job);
}

static void employ(Workers *workers, Worker *worker) {
    while (!worker->job && !g_sequence_is_empty(workers->waiting)) {
        GSequenceIter *first = g_sequence_get_begin_iter(workers->waiting);
        Job *job = g_sequence_get(first);
        g_sequence_remove(first);
        bool is_first = !worker->process;
        g_autofree char *failure = is_first ? start(worker) : NULL;
        if (failure) {
            conclude(job, NULL, failure);
            continue;
        }
        g_autoptr(GVariant) request = g_variant_ref_sink(g_variant_new(
            "(s@" SOURCE_TYPE "@" SUBSTITUTES_TYPE "v)", job->name, source_pack(job->source),
            is_first ? workers->substitutes : g_variant_new(SUBSTITUTES_TYPE, NULL), job->details));
        wire_send(worker->socket, request); /* a failure shows when the answer is read */
        worker->job = job;
        workers->busy++;
    }
}

static void collect(Workers *workers, Worker *worker) {
    Job *job = g_steal_pointer(&worker->job);
    workers->busy--;
    g_autoptr(GVariant) answer = wire_receive(worker->socket, job->answer_type);
    g_autofree char *failure = answer ? NULL : describe_death(stop(worker));
    employ(workers, worker);
    conclude(job, answer, failure);
}

void workers_finish(Workers *workers) {
    g_autofree struct pollfd *events = g_new(struct pollfd, workers->limit);
    while (workers->busy || !g_sequence_is_empty(workers->waiting)) {
        for (unsigned i = 0; i < workers->limit; i++) {
            Worker *worker = &workers->all[i];
            employ(workers, worker);
            events[i] = (struct pollfd){.fd = worker->job ? worker->socket : -1, .events = POLLIN};
        }
        if (workers->busy)
            poll(events, workers->limit, -1);
        for (unsigned i = 0; i < workers->limit; i++)
            if (events[i].revents)
                collect(workers, &workers->all[i]);
    }
    for (unsigned i = 0; i < workers->limit; i++) /* so that they all leave at once */
        if (workers->all[i].process)
            shutdown(workers->all[i].socket, SHUT_WR);
    for (unsigned i = 0; i < workers->limit; i++)
        if (workers->all[i].process)
            stop(&workers->all[i]);
    g_variant_unref(workers->substitutes);
    g_sequence_free(workers->waiting);
    g_free(workers);
}
