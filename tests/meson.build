# The tests written in C. Those that run the tenure command are found by pytest.
subdir('heap')
subdir('own')
if get_option('tool')
  subdir('front')
  subdir('report')
endif
subdir('cycle')
subdir('gc')
