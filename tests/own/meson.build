foreach name : ['arena', 'box', 'collections', 'counted', 'sync', 'threads', 'wide']
  test('own ' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [libtenure_dep, dependency('cmocka')]),
    timeout: 300,
  )
endforeach
test('own drops',
  executable('test_drops', 'test_drops.c', dependencies: [libtenure_dep, dependency('cmocka')],
    link_args: '-Wl,--wrap=tn_try_realloc'),
  timeout: 300,
)
