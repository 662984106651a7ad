/* A member is borrowed from a counted object whose only reference is then dropped. */
#pragma once

struct reply {
    int references;
    char *body;
};

struct reply *reply_fetch(const char *body);
void reply_hold(struct reply *r);
void reply_put(struct reply *r);
const char *reply_body(struct reply *r);
int first_initial(const char *query);
