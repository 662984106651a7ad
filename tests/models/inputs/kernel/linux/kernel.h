/* The shapes of the kernel's declarations, as far as the tests need them. */
#define NULL ((void *)0)
#define container_of(pointer, type, field) ((type *)((char *)(pointer) - __builtin_offsetof(type, field)))
#define IS_ERR(pointer) ((unsigned long)(pointer) >= (unsigned long)-4095)

struct device;
struct device_node;
struct sk_buff {
    int len;
};
typedef struct {
    int value;
} refcount_t;
struct kref {
    refcount_t count;
};

void *kzalloc(unsigned long size, int flags);
void *vmalloc(unsigned long size);
void *devm_kzalloc(struct device *device, unsigned long size, int flags);
void *memdup_user(const void *from, unsigned long size);
void kfree(const void *block);

void kref_init(struct kref *kref);
void kref_get(struct kref *kref);
int kref_put(struct kref *kref, void (*release)(struct kref *));
void refcount_set(refcount_t *count, int value);
void refcount_inc(refcount_t *count);
int refcount_dec_and_test(refcount_t *count);

struct sk_buff *skb_get(struct sk_buff *skb);
void kfree_skb(struct sk_buff *skb);

struct device_node *of_get_next_child(const struct device_node *parent, struct device_node *last);
int of_device_is_available(const struct device_node *node);
void of_node_put(struct device_node *node);

struct device *get_device(struct device *device);
void put_device(struct device *device);
void *register_sysctl(const char *path, void *table);
union security_list_options {
    void (*forget)(void *blob);
};

typedef struct {
    int value;
} atomic_t;
void atomic_set(atomic_t *count, int value);
int atomic_dec_and_test(atomic_t *count);

struct idr;
int idr_alloc(struct idr *table, void *entry, int start, int end, int flags);
void *kthread_create_on_node(int (*run)(void *), void *data, int node, const char *format, ...);

struct work_struct {
    long state;
};
int cancel_work_sync(struct work_struct *work);
int queue_work_on(int cpu, void *queue, struct work_struct *work);

struct sock;
struct sk_buff *nlmsg_new(unsigned long size, int flags);
int nla_put(struct sk_buff *skb, int type, int length, const void *data);
int netlink_unicast(struct sock *from, struct sk_buff *skb, unsigned port, int nonblock);

void *__devres_alloc_node(void *release, unsigned long size, int flags, int node, const char *name);
void devres_add(struct device *device, void *resource);
void devres_free(void *resource);
