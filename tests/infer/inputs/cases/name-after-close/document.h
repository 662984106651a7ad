/* A string borrowed from a document is printed after the document is gone. */
#pragma once

struct document;

struct document *document_open(const char *title);
const char *document_title(const struct document *d);
void document_close(struct document *d);
void close_and_log(struct document *d);
