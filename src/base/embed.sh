#!/bin/sh
# Prints C that holds a file as a string: page.html becomes embedded_page_html.
set -eu
name=embedded_$(printf %s "${1##*/}" | tr -c 'A-Za-z0-9' _)
echo "const char ${name}[] = {"
od -An -v -to1 "$1" | sed "s/ \([0-7]*\)/'\\\\\1',/g"
echo "0};"
