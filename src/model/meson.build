tool_sources += files('bind.c', 'catalog.c', 'declared.c', 'language.c', 'wording.c')

# libc comes first, and a library's generated lines before the ones that correct them.
shipped_models = []
foreach name : [
  'libc/iso', 'libc/posix', 'libc/glibc', 'libc/bsd', 'libc/builtins',
  'generated/glib', 'libraries/glib', 'generated/python', 'libraries/python',
  'libraries/curl', 'libraries/dbus', 'libraries/json', 'libraries/krb5', 'libraries/libevent',
  'libraries/libxml2', 'libraries/openssl', 'libraries/sqlite', 'libraries/talloc',
  'libraries/zlib', 'libraries/rtos',
  'linux/memory', 'linux/devices', 'linux/files', 'linux/lending', 'linux/network',
  'linux/registries',
]
  shipped_models += meson.project_source_root() / 'models' / name + '.model'
endforeach
tool_sources += embed.process(custom_target(
  input: shipped_models,
  output: 'shipped.model',
  command: ['cat', '@INPUT@'],
  capture: true,
))
