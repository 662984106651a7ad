tool_sources += files(
  'effects.c',
  'fates.c',
  'holders.c',
  'releasers.c',
  'sources.c',
  'teardowns.c',
  'usage.c',
  'votes.c',
)
