tool_sources += files(
  'baseline.c',
  'config.c',
  'revision.c',
  'suppress.c',
)
