tool_sources += files(
  'components.c',
  'flow.c',
  'liveness.c',
)
