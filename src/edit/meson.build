tool_sources += files('diff.c', 'edits.c', 'parse.c', 'write.c')
