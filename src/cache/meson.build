tool_sources += files('cache.c', 'inputs.c')
