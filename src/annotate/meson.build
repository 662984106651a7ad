tool_sources += files('blame.c', 'patch.c', 'proposals.c', 'sites.c')
