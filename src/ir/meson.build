ir_sources = files('pack.c', 'print.c')
tool_sources += ir_sources
