tool_sources += files(
  'callers.c',
  'fates.c',
  'habits.c',
  'holders.c',
  'releasers.c',
  'sources.c',
  'teardowns.c',
)
