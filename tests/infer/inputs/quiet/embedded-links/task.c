#include "list.h"
#include <stdlib.h>
#include <string.h>

static void task_add(struct link *head, int id) {
    struct task *t = malloc(sizeof *t);
    if (!t)
        return;
    t->id = id;
    t->note = strdup("new");
    link_append(head, &t->link);
}

int run_tasks(int count) {
    struct link head;
    link_init(&head);
    for (int i = 0; i < count; i++)
        task_add(&head, i);
    int sum = 0;
    while (head.next != &head) {
        struct task *t = container_of(head.next, struct task, link);
        link_remove(&t->link);
        sum += t->id;
        free(t->note);
        free(t);
    }
    return sum;
}
