/* The commands of `tenure`, one file each. Each gets its own name as argv[0]. */
#ifndef TENURE_CLI_COMMANDS_H
#define TENURE_CLI_COMMANDS_H

enum { EXIT_CLEAN = 0, EXIT_FINDINGS = 1, EXIT_TROUBLE = 2 };

int command_annotate(int argc, char **argv);
int command_check(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_layout(int argc, char **argv);
int command_lsp(int argc, char **argv);
int command_model(int argc, char **argv);
int command_parse(int argc, char **argv);
int command_run(int argc, char **argv);

#endif
