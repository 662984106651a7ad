tool_sources += files(
  'calls.c',
  'numbering.c',
  'program.c',
  'records.c',
  'targets.c',
)
