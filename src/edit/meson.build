tool_sources += files('diff.c', 'edits.c', 'parse.c', 'tree.c', 'write.c')
