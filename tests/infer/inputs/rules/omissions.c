/* A program that takes a record apart, and nowhere releases one part of it. */
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct text {
    char *bytes;
};

static void text_set(struct text *text, const char *bytes) {
    text->bytes = strdup(bytes);
}

static void text_free(struct text *text) {
    free(text->bytes);
}

static void replace(char **place, const char *value) {
    free(*place);
    *place = strdup(value);
}

struct options {
    char *user, *folder, *proxy, *handed, *cursor;
    struct text greeting, farewell;
    char **hosts;
};

char *last_handed;

void options_set(struct options *options, const char *value, int which) {
    replace(&options->user, value);
    replace(&options->folder, value);
    replace(&options->proxy, value);
    replace(&options->handed, value);
    last_handed = options->handed;
    options->cursor = options->user;
    text_set(&options->greeting, value);
    text_set(&options->farewell, value);
    options->hosts[which] = strdup(value);
}

void last_handed_free(void) {
    free(last_handed);
}

/* It leaves out `proxy`, `farewell` and the elements of `hosts`. */
void options_free(struct options *options) {
    free(options->user);
    free(options->folder);
    text_free(&options->greeting);
    free(options->hosts);
    free(options); //~ leak //~ leak //~ leak
}

struct parser {
    char *line;
};

struct parser *parser_new(void) {
    struct parser *parser = calloc(1, sizeof *parser);
    if (parser)
        parser->line = malloc(80);
    return parser;
}

void parser_free(struct parser *parser) {
    free(parser->line); //~ leak
}

struct scanner {
    char *line;
};

struct scanner *scanner_new(void) {
    struct scanner *scanner = calloc(1, sizeof *scanner);
    if (scanner)
        scanner->line = malloc(80);
    return scanner;
}

static void scanner_cleanup(struct scanner *scanner) {
    free(scanner->line);
}

void scanner_end(struct scanner *scanner) {
    scanner_cleanup(scanner);
    free(scanner);
}

struct timer { int seconds; };
struct prompt { int width; };
struct task { void *data; void (*end)(void *); };

static void timer_end(void *data) {
    struct timer *timer = data;
    free(timer);
}

static void prompt_end(void *data) { //~ leak
    struct prompt *prompt = data;
    prompt->width = 0;
}

void task_start(struct task *task, int is_timer) {
    if (is_timer) {
        struct timer *timer = calloc(1, sizeof *timer);
        *task = (struct task){timer, timer_end};
    } else {
        struct prompt *prompt = calloc(1, sizeof *prompt);
        *task = (struct task){prompt, prompt_end};
    }
}

void task_stop(struct task *task) {
    task->end(task->data);
}

struct cell {
    struct cell *next;
};

static struct cell *spare, **last_spare = &spare;

struct cell *cell_new(void) {
    struct cell *cell = calloc(1, sizeof *cell);
    return cell;
}

void cell_free(struct cell *cell) {
    *last_spare = cell;
    last_spare = &cell->next;
}

/* A table of offsets releases fields that no statement names. */
struct message {
    char *subject, *body;
};

static const size_t message_texts[] = {offsetof(struct message, subject),
                                       offsetof(struct message, body)};

struct message *message_new(const char *subject, const char *body) {
    struct message *message = malloc(sizeof *message);
    if (!message)
        return NULL;
    message->subject = strdup(subject);
    message->body = strdup(body);
    return message;
}

static void free_at(void *record, const size_t *offsets, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(*(char **)((char *)record + offsets[i]));
}

void message_free(struct message *message) {
    free_at(message, message_texts, 2);
    free(message);
}

/* So does a function that takes any number of places. */
struct pair {
    char *left, *right, *label;
};

struct pair *pair_new(void) {
    struct pair *pair = malloc(sizeof *pair);
    if (pair)
        *pair = (struct pair){0};
    return pair;
}

void pair_set(struct pair *pair) {
    replace(&pair->left, "left");
    replace(&pair->right, "right");
    replace(&pair->label, "label");
}

static void free_each(char **first, ...) {
    va_list places;
    va_start(places, first);
    for (char **place = first; place; place = va_arg(places, char **))
        free(*place);
    va_end(places);
}

void pair_free(struct pair *pair) {
    free(pair->label);
    free_each(&pair->left, &pair->right, NULL);
    free(pair);
}

/* Nodes that go back on a free list are not meant to be released. */
struct ticket {
    struct ticket *next;
    char *holder;
};

static struct ticket *spare_tickets;

struct ticket *ticket_new(void) {
    struct ticket *ticket = calloc(1, sizeof *ticket);
    if (ticket)
        ticket->holder = strdup("someone");
    return ticket;
}

void free_tickets(struct ticket **list) {
    for (struct ticket *ticket = *list, *next; ticket; ticket = next) {
        free(ticket->holder);
        next = ticket->next;
        ticket->next = spare_tickets;
        spare_tickets = ticket;
    }
}

/* A function that returns a node is no destructor, and an element is not released by itself. */
struct shelf {
    struct ticket *free_list;
};

struct shelf *shelf_new(void) {
    struct shelf *shelf = calloc(1, sizeof *shelf);
    return shelf;
}

struct ticket *shelf_freelist(struct shelf *shelf) {
    return shelf->free_list;
}

struct seat {
    char *owner;
};

static struct seat *seats;

struct seat *seat_take(int count) {
    seats = calloc(count, sizeof *seats);
    return seats ? &seats[count - 1] : NULL;
}

void seat_free(struct seat *seat) {
    free(seat->owner);
}

/* A field that is released in a record on the stack has its end there. */
struct job {
    char *output, *digest;
};

void job_name_output(struct job *job) {
    job->output = strdup("b");
}

void digest_free(struct job *job) {
    free(job->digest);
}

void runs_a_job(struct job *source) {
    struct job job = *source;
    job.output = strdup("a");
    free(job.output);
    digest_free(&job);
}

/* What releases a list may release its elements, with source or without. */
struct command {
    char **words, **variables, **paths, **aliases, **hooks;
};

void opaque_free_list(char **list);

static void free_list(char **list) {
    for (char **item = list; *item; item++)
        free(*item);
    free(list);
}

static void free_elements(char **list, int count) {
    for (int i = 0; i < count; i++)
        free(list[i]);
}

static void free_counted_list(char **list, int count) {
    free_elements(list, count);
    free(list);
}

static void free_list_elsewhere(char **list) {
    opaque_free_list(list);
}

void command_set(struct command *command, int index, const char *text) {
    command->words[index] = strdup(text);
    command->variables[index] = strdup(text);
    command->paths[index] = strdup(text);
    command->aliases[index] = strdup(text);
    command->hooks[index] = strdup(text);
}

void command_free(struct command *command, int count) {
    opaque_free_list(command->words);
    free_list(command->variables);
    free_list_elsewhere(command->paths);
    free_counted_list(command->aliases, count);
    free_elements(command->hooks, count);
    free(command->hooks);
    free(command);
}
