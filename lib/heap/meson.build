heap_sources = files(
  'blocks.c',
  'cache.c',
  'outside.c',
  'pages.c',
  'range.c',
  'slabs.c',
  'system.c',
)
library_sources += heap_sources
