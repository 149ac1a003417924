# shellcheck shell=bash
# Gets the checkers and puts them on PATH.

# shellcheck source=scripts/setup.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../scripts/setup.sh"

lint=${RESTAGE_LINT:-$cache/lint}
provide "$lint" "$root/.ci/lint.yml" install_packages
PATH=$lint/bin:$PATH

# Sets clang_options, with which clang finds the headers of the build's GCC and libraries.
use_build_headers() {
  local compiler=$RESTAGE_DEPS/bin/g++
  # shellcheck disable=SC2034
  clang_options=(
    --gcc-install-dir="$(dirname "$("$compiler" -print-libgcc-file-name)")" --sysroot="$("$compiler" -print-sysroot)"
    -isystem"$RESTAGE_DEPS"/include{,/eigen3,/opencv4,/qt6} -std=gnu++23 -O2 -DNDEBUG -DQT_NO_KEYWORDS -fno-math-errno -fPIC
    -pthread -Wno-error
  )
}
