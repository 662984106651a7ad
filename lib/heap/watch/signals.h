/* Lets the search for leaks run when SIGTERM or SIGINT is about to end the process.
 *
 * A handler stands in for the default action, and only for that. The program is told that the
 * action is the default, since shells and interpreters install their own handlers only then.
 */
#ifndef TENURE_HEAP_WATCH_SIGNALS_H
#define TENURE_HEAP_WATCH_SIGNALS_H

void signals_stand_in(void (*handler)(int number));

/* Takes the default action after all. */
void signals_die_of(int number);

#endif
