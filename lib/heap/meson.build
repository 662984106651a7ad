heap_sources = files(
  'blocks.c',
  'cache.c',
  'density.c',
  'fork.c',
  'outside.c',
  'pages.c',
  'range.c',
  'slabs.c',
  'system.c',
  'table.c',
)
library_sources += heap_sources

# The preloaded libraries, which the top folder declares. A sanitizer brings a malloc of its own, so
# they are never built with one. They start first, so that their fork handlers are the innermost.
malloc_sources = heap_sources + files('preload/malloc.c', 'preload/restart.c')
malloc_args = ['-DTN_HEAP_IS_MALLOC', '-fno-plt', invariant_args]
malloc_settings = {
  'include_directories': public_headers,
  'dependencies': threads,
  'gnu_symbol_visibility': 'hidden',
  'link_args': ['-Wl,-z,initfirst,-z,now,-z,nodelete', '-static-libgcc'],
  'override_options': ['b_sanitize=none'],
  'install': true,
  'install_dir': get_option('libexecdir') / 'tenure',
}

watch_sources = malloc_sources + files(
  'watch/descriptors.c',
  'watch/frame_rule.c',
  'watch/leaks.c',
  'watch/ledger.c',
  'watch/listing.c',
  'watch/openers.c',
  'watch/quarantine.c',
  'watch/signals.c',
  'watch/threads.c',
  'watch/unwind.c',
  'watch/watch.c',
)
