tool_sources += files(
  'calls.c',
  'member_names.c',
  'numbering.c',
  'program.c',
  'records.c',
  'targets.c',
)
