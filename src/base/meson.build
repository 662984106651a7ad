base_sources = files('index_map.c', 'installation.c', 'paths.c', 'pool.c')
bin_to_prefix = '.'
foreach _ : get_option('bindir').split('/')
  bin_to_prefix = bin_to_prefix / '..'
endforeach
tool_args += [
  '-DTENURE_HELPERS="@0@"'.format(bin_to_prefix / get_option('libexecdir') / 'tenure'),
  '-DTENURE_HEADERS="@0@"'.format(bin_to_prefix / get_option('datadir') / 'tenure' / 'include'),
  '-DTENURE_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
]
tool_sources += base_sources

embed = generator(find_program('embed.sh'),
  arguments: '@INPUT@',
  output: '@PLAINNAME@.c',
  capture: true,
)
