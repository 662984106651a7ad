tool_sources += files('pack.c', 'print.c')
