project('tenure', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized',
    'pkgconfig.relocatable=true'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes',
  language: 'c')

public_headers = include_directories('include')
threads = dependency('threads')

subdir('lib')

if not meson.is_subproject()
  # What `tenure run` preloads, declared here so that it lands at the top of the build folder.
  shared_library('tenure-malloc', malloc_sources, c_args: malloc_args, kwargs: malloc_settings)
  shared_library('tenure-watch', watch_sources, c_args: [malloc_args, '-DTN_HEAP_IS_WATCHED'],
    kwargs: malloc_settings)
endif

if get_option('tool') and not meson.is_subproject()
  subdir('src')

  # Declared here so that it lands at the top of the build folder.
  tenure = executable('tenure', tool_sources,
    include_directories: tool_headers,
    c_args: tool_args,
    dependencies: tool_dependencies,
    install: true,
  )
  tenure_front = executable('tenure-front', front_sources,
    include_directories: tool_headers,
    c_args: tool_args,
    dependencies: [libclang, glib, jansson, xxhash, threads, libtenure_dep],
    install: true,
    install_dir: get_option('libexecdir') / 'tenure',
    export_dynamic: true, # see src/front/watch.c
    install_rpath: llvm_libraries,
  )
endif

if not meson.is_subproject()
  subdir('packaging')
endif

if get_option('tests') and not meson.is_subproject()
  subdir('examples')
  subdir('tests')
endif
