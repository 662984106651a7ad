test('cycles',
  executable('test_cycles', 'test_cycles.c', dependencies: [libtenure_dep, dependency('cmocka')]),
  timeout: 300,
)
