library_sources += files(
  'collect.c',
  'rc.c',
  'report.c',
  'table.c',
)
