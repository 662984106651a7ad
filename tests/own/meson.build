foreach name : ['arena', 'box', 'collections', 'counted', 'sync', 'threads', 'wide']
  test('own ' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [libtenure_dep, dependency('cmocka')]),
    timeout: 300,
  )
endforeach
