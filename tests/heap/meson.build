test('heap classes',
  executable('test_classes', 'test_classes.c', dependencies: [libtenure_dep, dependency('cmocka')]),
  timeout: 300,
)

heap_model = executable('heap_model', 'model.c', dependencies: libtenure_dep)
foreach source : ['own', 'malloc']
  test('heap model, blocks from ' + source, heap_model, env: {'TENURE_HEAP': source}, timeout: 300)
endforeach
