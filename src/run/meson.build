tool_dependencies += [dependency('libdw'), dependency('libelf')]
tool_headers += include_directories('../../lib')
tool_sources += files(
  'destination.c',
  'findings.c',
  'launch.c',
  'obstacle.c',
  'summary.c',
  'summary_text.c',
  'suppressions.c',
  'symbols.c',
  'verdict.c',
)
