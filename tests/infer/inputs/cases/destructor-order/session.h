/* The parent goes first, and the child's destructor still reaches for it. */
#pragma once

struct transport {
    int channels;
};

struct channel {
    struct transport *transport;
};

struct session {
    struct transport *transport;
    struct channel *channel;
};

struct channel *channel_open(struct transport *t);
void channel_close(struct channel *c);
void session_run(void);
