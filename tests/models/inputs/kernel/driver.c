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

struct line {
    struct port *port;
};

static struct port *port_of(struct line *line) {
    struct port *port = line->port;
    kref_get(&port->users);
    return port;
}

static void port_release_later(struct kref *users) {
    busy();
}

static void port_let_go(struct port *port) {
    kref_put(&port->users, port_release_later);
}

int found_and_dropped_by_a_wrapper(struct line *line) {
    struct port *port = port_of(line);
    int number = port->number;
    port_let_go(port);
    return number;
}

int found_and_kept(struct line *line) {
    struct port *port = port_of(line);
    if (busy())
        return -1; //~ leak
    port_let_go(port);
    return 0;
}

int no_reference_to_null(struct device *device) {
    device = get_device(device);
    if (!device)
        return -22;
    if (busy())
        return -16; //~ leak
    put_device(device);
    return 0;
}

void registered_for_good(void) {
    register_sysctl("port", kzalloc(8, 0));
}

static void forget_blob(void *blob) {
    kfree(blob);
}

union security_list_options hooks[2] = {{forget_blob}};

void each_module(void *blob, int count) {
    for (int i = 0; i < count; i++)
        hooks[i].forget(blob);
}
