# The build's tools have a prefix of their own: CMake 4.4 cannot be installed beside Qt 6.7.
channels: [conda-forge]
dependencies:
  - cmake=4.4
  - ninja
  - ccache
