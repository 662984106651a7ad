subdir('lisp')

foreach name : ['json', 'lru', 'pool']
  executable(name + '-example', name / name + '.c', dependencies: libtenure_dep)
endforeach
