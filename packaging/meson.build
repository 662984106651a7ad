# What `meson install` adds to the binaries. Nothing here holds the prefix, so the tree can move.
headers = meson.project_source_root() / 'include'
install_subdir(headers, install_dir: get_option('includedir'), strip_directory: true)

import('pkgconfig').generate(libtenure,
  name: 'tenure',
  description: 'Ownership, a checked heap and collectors for C',
)

cmake_folder = get_option('libdir') / 'cmake' / 'tenure'
cmake_to_prefix = '.'
foreach _ : cmake_folder.split('/')
  cmake_to_prefix = cmake_to_prefix / '..'
endforeach
values = {
  'VERSION': meson.project_version(),
  'INCLUDEDIR': cmake_to_prefix / get_option('includedir'),
}
foreach name : ['tenure-config.cmake', 'tenure-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: values, install_dir: cmake_folder)
endforeach

if get_option('tool')
  # The checker's own copy: /usr/include must not come ahead of a cross compiler's headers.
  install_subdir(headers, install_dir: get_option('datadir') / 'tenure')
  install_subdir(meson.project_source_root() / 'models',
    install_dir: get_option('datadir') / 'tenure',
    exclude_files: ['meson.build', 'generate.py'],
  )
  # Laid out as in the source, so that the links between its pages hold.
  manual = get_option('datadir') / 'doc' / 'tenure'
  install_subdir(meson.project_source_root() / 'docs', install_dir: manual)
  install_data('../README.md', '../LICENSE', install_dir: manual)
  install_data('../models/README.md', install_dir: manual / 'models')
  if meson.can_run_host_binaries()
    custom_target(
      input: 'tenure.1.in',
      output: 'tenure.1',
      command: [find_program('man.sh'), '@INPUT@', tenure],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endif
  install_data('completion.bash',
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
    rename: 'tenure',
  )
endif
