# The conda package. docs/installing.md says how to build it.
package:
  name: tagscope
  version: 0.4.0

source:
  path: ..

build:
  script:
    - >-
      cmake -S . -B package-build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
      -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
    - cmake --build package-build --parallel "$CPU_COUNT"
    - cmake --install package-build --strip
    - $PYTHON -m pip install --no-deps --no-build-isolation ./packaging/python
  python:
    version_independent: true

requirements:
  build:
    # Unlike cxx-compiler, this makes the package depend on a C++ runtime as new as the compiler.
    - gxx_linux-64 >=14,<16
    - cmake >=3.28,<5
    - ninja >=1.11,<2
  host:
    - qt6-main >=6.8,<7
    - qt6-charts >=6.8,<7
    - libgl-devel
    - libtorch >=2.10,<3 cpu_mkl*
    - libhwy >=1.2,<2
    - onednn >=3.5,<4 omp*
    - libsqlite >=3.45,<4
    - sqlitecpp >=3.3,<4
    - cli11 >=2.4,<3
    - nlohmann_json >=3.11,<4
    - icu >=75
    - libboost-headers >=1.85,<2
    - zlib >=1.3,<2
    - libcurl >=8.10,<9
    - openssl >=3.3,<4
    - tomlplusplus >=3.3,<4
    - fmt >=11,<13
    - reproc-cpp >=14.2,<15
    - libarrow >=21,<26
    - libparquet >=21,<26
    - python 3.11.*
    - python-abi3
    - pip
    - setuptools >=77
  run:
    # The libraries that do not pin themselves.
    - ${{ pin_compatible('qt6-charts', upper_bound='x.x') }}
    - ${{ pin_compatible('sqlitecpp', upper_bound='x.x') }}
    - libtorch * cpu_mkl*
    - fonts-conda-ecosystem
    - open-fonts
    - font-ttf-noto-cjk

tests:
  - script:
      - tagscope --version
      - tagscope corpus catalog
      - python -c "import tagscope"

about:
  summary: A workbench that shows whether more context helps a sequence tagger, where, and why
  license: GPL-3.0-only
  license_file: LICENSE
