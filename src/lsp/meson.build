tool_sources += files(
  'diagnostics.c',
  'hover.c',
  'line_map.c',
  'server.c',
  'task.c',
  'wire.c',
  'workspace.c',
)
