tool_sources += files(
  'advice.c',
  'annotate.c',
  'check.c',
  'explain.c',
  'inputs.c',
  'layout.c',
  'main.c',
  'output.c',
  'pipeline.c',
  'programs.c',
  'run.c',
  'shortcut.c',
)
