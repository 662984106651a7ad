tool_sources += files(
  'main.c',
  'run.c',
)
