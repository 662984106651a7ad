/* The low bit of a word says whether it is a number or an owned string. */
#pragma once
#include <stdint.h>

typedef uintptr_t word;

word word_number(int n);
word word_text(const char *text);
void word_drop(word w);
void *mark_pointer(void *p);
void *unmark_pointer(void *p);
void use_words(const char *text);
