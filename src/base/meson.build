base_sources = files('error.c', 'exhaustion.c', 'index_map.c', 'installation.c', 'overlay.c',
  'moving.c', 'paths.c', 'pool.c', 'read_files.c', 'text_file.c', 'c_tokens.c')
# Installed folders are given as if the prefix were `/`, so that the tree can move. They are in a
# header, so that only one object depends on where the checkout is.
folders = configuration_data()
folders.set_quoted('TENURE_PROGRAMS', '/@0@'.format(get_option('bindir')))
folders.set_quoted('TENURE_HELPERS', '/@0@/tenure'.format(get_option('libexecdir')))
folders.set_quoted('TENURE_HEADERS', '/@0@/tenure/include'.format(get_option('datadir')))
folders.set_quoted('TENURE_SOURCE_ROOT', meson.project_source_root())
configure_file(output: 'folders.h', configuration: folders)
tool_sources += base_sources

embed = generator(find_program('embed.sh'),
  arguments: '@INPUT@',
  output: '@PLAINNAME@.c',
  capture: true,
)
