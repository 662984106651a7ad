/* Picks the command that the first argument names. */
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "base/exhaustion.h"
#include "cli/commands.h"

typedef struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *purpose;
} Command;

static const Command commands[] = {
    {"check", command_check, "Find leaks, uses after free and other memory faults in a C project"},
    {"parse", command_parse, "Parse some files for a later check, to spread the work"},
    {"explain", command_explain, "Say what a function does to ownership, or what a finding means"},
    {"lsp", command_lsp, "Show findings, patches and contracts in an editor"},
    {"annotate", command_annotate, "Write what was inferred into prototypes and fields"},
    {"model", command_model,
     "Write what a library does to ownership, for the programs that use it"},
    {"layout", command_layout, "Show where the bytes of each type go, and get the padding back"},
    {"run", command_run, "Run a program on a heap that checks every free"},
    {NULL, NULL, NULL},
};

static void print_usage(FILE *out) {
    fputs("Usage: tenure COMMAND [OPTIONS]\n\nRust's memory model for C.\n\nCommands:\n", out);
    for (const Command *command = commands; command->name; command++)
        fprintf(out, "  %-10s%s\n", command->name, command->purpose);
    fputs("\n`tenure COMMAND --help` lists a command's options.\n", out);
}

/* An answer that was cut short, as on a full disk, must not pass for a whole one. */
static int finish(int status) {
    if ((!fflush(stdout) && !ferror(stdout)) || status == EXIT_TROUBLE)
        return status;
    perror("tenure: cannot write to standard output");
    return EXIT_TROUBLE;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    exhaustion_watch("tenure: memory ran out\n", EXIT_TROUBLE);
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    if (argc == 3 && !strcmp(argv[1], "help")) {
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        print_usage(stdout);
        return EXIT_CLEAN;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("tenure " TENURE_VERSION);
        return EXIT_CLEAN;
    }
    for (const Command *command = commands; command->name; command++)
        if (!strcmp(argv[1], command->name))
            return finish(command->run(argc - 1, argv + 1));
    fprintf(stderr, "tenure: there is no command `%s`; `tenure --help` lists them\n", argv[1]);
    return EXIT_TROUBLE;
}
