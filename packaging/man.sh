#!/bin/sh
# man.sh TEMPLATE TENURE: prints the man page. Its commands and options come from --help.
set -eu
export LC_ALL=C.UTF-8

help_to_roff() {
    sed -e 's/\\/\\e/g' -e 's/…/.../g' | awk '
        /^Usage:/ { getline; sub(/^ +/, ""); gsub(/-/, "\\-"); print ".B " $0; next }
        /^Help Options:/ { while ((getline) > 0 && $0 != "") continue; next }
        /^Application Options:/ { next }
        /^  -/ {
            sub(/^ +/, ""); gap = match($0, /  +/); option = substr($0, 1, gap - 1)
            gsub(/-/, "\\-", option)
            print ".TP\n.B " option "\n\\&" substr($0, gap + RLENGTH); next
        }
        /^$/ { starts_paragraph = 1; next }
        { if (starts_paragraph) print ".PP"; starts_paragraph = 0; print "\\&" $0 }'
}

sed -e '/^@COMMANDS@$/,$d' -e "s/@VERSION@/$("$2" --version)/" "$1"
for command in $("$2" --help | sed -n 's/^  \([a-z]\{1,\}\) .*/\1/p'); do
    echo ".SS $command"
    "$2" "$command" --help | help_to_roff
done
sed '1,/^@COMMANDS@$/d' "$1"
