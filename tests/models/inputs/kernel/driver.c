#include "linux/kernel.h"

int busy(void);

struct port {
    int number;
    struct kref users;
};

static void port_release(struct kref *users) {
    kfree(container_of(users, struct port, users));
}

static void port_put(struct port *port) {
    kref_put(&port->users, port_release);
}

static struct port *port_new(void) {
    struct port *port = kzalloc(sizeof *port, 0);
    if (!port)
        return (void *)-12L;
    kref_init(&port->users);
    return port;
}

int counted(void) {
    struct port *port = port_new();
    if (IS_ERR(port))
        return -1;
    kref_get(&port->users);
    port_put(port);
    port->number = 1;
    if (busy())
        return -1; //~ leak
    port_put(port);
    return port->number; //~ use-after-free
}

int counted_by_hand(void) {
    refcount_t *count = kzalloc(sizeof *count, 0);
    if (!count)
        return -1;
    refcount_set(count, 1);
    refcount_inc(count);
    if (refcount_dec_and_test(count))
        kfree(count);
    if (refcount_dec_and_test(count))
        kfree(count);
    return 0;
}

void wrong_releases(struct device *device, void *from) {
    devm_kzalloc(device, 8, 0);
    kfree(devm_kzalloc(device, 8, 0)); //~ invalid-free
    kfree(vmalloc(8));                 //~ invalid-free
    kfree(memdup_user(from, 8));       //~ invalid-free
}

int buffer(struct sk_buff *skb) {
    kfree_skb(skb_get(skb));
    skb->len = 0;
    kfree_skb(skb);
    return skb->len; //~ use-after-free
}

int children(struct device_node *parent) {
    for (struct device_node *child = NULL; (child = of_get_next_child(parent, child));) {
        if (!of_device_is_available(child))
            return -1; //~ leak
        if (busy()) {
            of_node_put(child);
            break;
        }
    }
    return 0;
}
