tool_sources += files(
  'diagnostics.c',
  'hover.c',
  'server.c',
  'task.c',
  'wire.c',
  'workspace.c',
)
