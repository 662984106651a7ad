/* A record that points to an ended local goes to a function without source. */
struct letter { const char *address; };

void deliver(struct letter *letter);

void write_home(int is_abroad) {
    struct letter letter = {"home"};
    if (is_abroad) {
        char address[8] = "abroad";
        letter.address = address;
    }
    deliver(&letter);
}
