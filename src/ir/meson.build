ir_sources = files('fingerprints.c', 'move.c', 'pack.c', 'print.c')
tool_sources += ir_sources
