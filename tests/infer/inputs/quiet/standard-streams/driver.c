#include "spawn.h"
#include <stddef.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int child;
    silence_input();
    fill_standard_streams();
    close(spawn_reader("true", &child));
    waitpid(child, NULL, 0);
    return 0;
}
