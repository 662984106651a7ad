tool_sources += files(
  'calls.c',
  'program.c',
  'records.c',
  'targets.c',
  'usage.c',
)
