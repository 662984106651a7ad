foreach name : ['gc', 'gc_model']
  test(name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [libtenure_dep, dependency('cmocka')]),
    timeout: 300,
  )
endforeach
