tool_sources += files(
  'database.c',
  'flags.c',
  'folders.c',
  'listing.c',
  'loading.c',
  'project.c',
  'source.c',
  'text_file.c',
  'wire.c',
  'workers.c',
)
