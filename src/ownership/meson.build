tool_sources += files(
  'effects.c',
  'fates.c',
  'holders.c',
  'releasers.c',
  'rules.c',
  'sources.c',
  'table.c',
  'teardowns.c',
  'usage.c',
  'votes.c',
)
