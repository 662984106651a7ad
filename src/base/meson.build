base_sources = files('error.c', 'index_map.c', 'installation.c', 'paths.c', 'pool.c', 'text_file.c')
# Installed folders are given as if the prefix were `/`, so that the tree can move.
tool_args += [
  '-DTENURE_PROGRAMS="/@0@"'.format(get_option('bindir')),
  '-DTENURE_HELPERS="/@0@/tenure"'.format(get_option('libexecdir')),
  '-DTENURE_HEADERS="/@0@/tenure/include"'.format(get_option('datadir')),
  '-DTENURE_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
]
tool_sources += base_sources

embed = generator(find_program('embed.sh'),
  arguments: '@INPUT@',
  output: '@PLAINNAME@.c',
  capture: true,
)
