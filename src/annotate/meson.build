tool_sources += files('blame.c', 'marks.c', 'patch.c', 'proposals.c', 'sites.c')
