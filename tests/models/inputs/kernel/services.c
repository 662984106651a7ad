#include "linux/kernel.h"
#include "port_trace.h"

int busy(void);

int table_keeps_on_success(struct idr *table) {
    void *entry = kzalloc(8, 0);
    if (!entry)
        return -12;
    int number = idr_alloc(table, entry, 0, 0, 0);
    if (number < 0)
        return number; //~ leak
    return 0;
}

int thread_keeps_on_success(int (*run)(void *)) {
    void *data = kzalloc(8, 0);
    if (!data)
        return -12;
    if (IS_ERR(kthread_create_on_node(run, data, 0, "port")))
        return -11; //~ leak
    return 0;
}

struct job {
    int number;
    struct work_struct work;
};

int only_starting_a_member_keeps(void) {
    struct job *job = kzalloc(sizeof *job, 0);
    if (!job)
        return -12;
    cancel_work_sync(&job->work);
    if (busy())
        return -16; //~ leak
    queue_work_on(0, NULL, &job->work);
    return 0;
}

int tracepoints_only_look(void) {
    void *port = kzalloc(8, 0);
    if (!port)
        return -12;
    __SCT__tp_func_port_seen(NULL, port);
    if (busy())
        return -16; //~ leak
    kfree(port);
    __SCT__tp_func_port_seen(NULL, port);
    return 0;
}

int sending_takes_in_any_case(struct sock *from) {
    struct sk_buff *message = nlmsg_new(64, 0);
    if (!message)
        return -12;
    if (nla_put(message, 1, 4, "port"))
        return -90; //~ leak
    if (netlink_unicast(from, message, 0, 0) < 0)
        kfree_skb(message); //~ double-free
    return 0;
}

int device_resource(struct device *device) {
    void *resource = __devres_alloc_node(NULL, 8, 0, 0, "port");
    if (!resource)
        return -12;
    if (busy())
        return -16; //~ leak
    if (device)
        devres_add(device, resource);
    else
        devres_free(resource);
    return 0;
}

struct group {
    atomic_t users;
};

void counted_by_an_atomic(void) {
    struct group *group = kzalloc(sizeof *group, 0);
    if (!group)
        return;
    atomic_set(&group->users, 1);
    if (atomic_dec_and_test(&group->users))
        kfree(group);
}
