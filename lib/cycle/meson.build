library_sources += files(
  'collect.c',
  'report.c',
  'table.c',
)
