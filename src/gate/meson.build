tool_sources += files(
  'baseline.c',
  'config.c',
  'first_version.c',
  'git.c',
  'pairing.c',
  'revision.c',
  'suppress.c',
)
