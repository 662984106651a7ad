tool_sources += files(
  'layout.c',
  'main.c',
  'run.c',
)
