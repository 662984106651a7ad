/* A library without source may keep what it is given, and what it returns is its own affair. */
#pragma once

struct widget;

struct request {
    char *body;
    int fd;
};
struct widget *toolkit_button(const char *label);
void toolkit_on_click(struct widget *, void (*)(void *), void *data);
void toolkit_submit(struct request *);
void toolkit_watch(int fd);
char *toolkit_text(struct widget *);
void toolkit_each(void (*)(void *), void *data);

int build_dialog(const char *path);
