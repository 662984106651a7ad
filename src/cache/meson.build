cache_sources = files('cache.c', 'inputs.c')
tool_sources += cache_sources
