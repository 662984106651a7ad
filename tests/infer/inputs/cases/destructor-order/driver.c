#include "session.h"

int main(void) {
    session_run();
    return 0;
}
