// Every form of new works, and with an argument, a second delete is caught.
#include <cassert>
#include <cstdint>
#include <cstdio>
#include <new>

struct alignas(256) Wide {
    char bytes[300];
};

static bool handled;

int main(int argc, char **) {
    Wide *wide = new Wide[3];
    assert(reinterpret_cast<std::uintptr_t>(wide) % 256 == 0);
    delete[] wide;
    assert(!operator new(SIZE_MAX / 2, std::nothrow));
    std::set_new_handler([] {
        handled = true;
        std::set_new_handler(nullptr);
    });
    try {
        operator delete(operator new(SIZE_MAX / 2));
    } catch (const std::bad_alloc &) {
        std::printf("handled %d\n", handled);
    }
    int *number = new int;
    delete number;
    if (argc > 1)
        delete number;
}
