/* Prints the peak memory before and after a list is dropped. */
#include <sys/resource.h>
#include <tenure.h>

TN_DECLARE(Node);
struct Node {
    tn_box_str name;
    tn_box_t(Node) next;
};
TN_TYPE(Node, NULL, TN_FIELD(tn_box_str, name), TN_FIELD(tn_box_t(Node), next));

static void print_peak(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
}

int main(void) {
    tn_box(Node) list = NULL;
    for (int i = 0; i < 4000000; i++)
        list = tn_new(Node, .next = tn_move(list));
    print_peak();
    tn_drop(tn_box_t(Node), &list);
    print_peak();
}
