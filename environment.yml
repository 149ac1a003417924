# Everything Restage builds against. docs/building.md gives the reasons for the pins.
channels: [conda-forge]
dependencies:
  - qt6-main=6.7.2 # must equal qt6-3d: a newer one solves, then aborts at start
  - qt6-3d=6.7.2
  - libtorch=2.7.1=cpu_mkl*
  - libopencv=4.11=headless*
  - eigen=5.0
  - assimp=5.4.3
  - libvips=8.16
  - libheif=1.19=lgpl* # without the GPL encoder of HEVC
  - glib # headers that libvips needs
  - lcms2=2.19
  - nlohmann_json=3.12
  - cli11=2.7
  - openssl=3
  - pugixml=1.15
  - openexr=3.3
  - libprotobuf=5.29
  - libzip=1.12
  - mpich=4.3
  - libgl-devel
  - gtest=1.18
  - gxx=16
  - pkg-config
