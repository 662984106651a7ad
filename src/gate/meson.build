tool_sources += files(
  'baseline.c',
  'config.c',
  'revision.c',
  'saved.c',
  'suppress.c',
)
