# shellcheck shell=bash
# What ./run and the scripts in .ci share: getting the dependencies, and building.
# Nothing here writes to standard output, changes directory or alters PATH.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/restage
RESTAGE_DEPS=$(realpath -ms "${RESTAGE_DEPS:-$cache/deps}")
RESTAGE_TOOLS=$(realpath -ms "${RESTAGE_TOOLS:-$cache/tools}")
export RESTAGE_DEPS

micromamba_release=2.9.0-0
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

say() { echo "run: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

download_micromamba() {
  local target=$1
  local url=https://github.com/mamba-org/micromamba-releases/releases/download/$micromamba_release/micromamba-linux-64
  say "downloading micromamba $micromamba_release"
  mkdir -p "$cache"
  if command -v curl >/dev/null; then
    curl -fsSL --retry 3 -o "$target.part" "$url"
  else
    wget -q -O "$target.part" "$url"
  fi || fail "cannot download $url; put micromamba, mamba or conda on PATH"
  if [[ $(sha256sum <"$target.part") != "$micromamba_sha256 "* ]]; then
    rm "$target.part"
    fail "the download from $url has the wrong checksum"
  fi
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

# Prints the path of a conda client.
conda_client() {
  local own=$cache/micromamba-$micromamba_release
  type -P micromamba || type -P mamba || type -P conda || {
    [[ -x $own ]] || download_micromamba "$own"
    echo "$own"
  }
}

# Prints the packages that an environment file lists, one a line.
packages_in() { sed -n 's/^ *- *\([^ #]*\).*/\1/p' "$1"; }

# install_packages PREFIX PACKAGE...
install_packages() {
  local prefix=$1 action=create client
  shift
  client=$(conda_client) || exit
  [[ -f $prefix/conda-meta/history ]] && action=install
  "$client" "$action" --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}

# provide PREFIX ENVIRONMENT_FILE INSTALLER: has INSTALLER fill the prefix, unless it holds that list already.
provide() {
  local prefix=$1 record=$1/restage-packages.txt wanted packages
  wanted=$(packages_in "$2")
  [[ -f $record && $(<"$record") == "$wanted" ]] && return
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "Restage builds on x86-64 Linux only"
  mkdir -p "$(dirname "$prefix")"
  (
    flock 9
    [[ -f $record && $(<"$record") == "$wanted" ]] && exit
    say "installing the packages of ${2#"$root"/} in $prefix"
    mapfile -t packages <<<"$wanted"
    "$3" "$prefix" "${packages[@]}" || fail "the packages could not be installed"
    echo "$wanted" >"$record"
  ) 9>"$prefix.lock"
}

install_with_best_libtorch() {
  if [[ ${RESTAGE_CUDA-} == always ]]; then
    CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9} install_packages "${@/=cpu_mkl\*/=cuda*}"
    return
  fi
  if [[ ${RESTAGE_CUDA:-1} != 0 ]] && nvidia-smi -L &>/dev/null; then
    install_packages "${@/=cpu_mkl\*/=cuda*}" && return
    say "libtorch for CUDA could not be installed; taking the one for the CPU"
  fi
  install_packages "$@"
}

# Runs a command with the dependencies' programs first on PATH.
with_tools() { PATH=$RESTAGE_TOOLS/bin:$RESTAGE_DEPS/bin:$PATH "$@"; }

configure() {
  local record=$root/build/dependencies.txt current
  provide "$RESTAGE_DEPS" "$root/environment.yml" install_with_best_libtorch
  provide "$RESTAGE_TOOLS" "$root/scripts/tools.yml" install_packages
  current=$RESTAGE_DEPS$RESTAGE_TOOLS$(<"$RESTAGE_DEPS/restage-packages.txt")$(<"$RESTAGE_TOOLS/restage-packages.txt")
  [[ -f $record && $(<"$record") == "$current" ]] && return
  with_tools cmake -S "$root" --preset release --fresh --log-level=WARNING >&2
  echo "$current" >"$record"
}

# build TARGET: silent if there is nothing to do.
build() {
  mkdir -p "$root/build"
  # Two builds in one folder would spoil each other's files.
  {
    flock 8
    configure
    with_tools ninja -C "$root/build" "$1" 2>&1 8>&- |
      sed -u '/^ninja: Entering directory/d; /Re-checking globbed directories/d; /^ninja: no work to do/d' >&2
  } 8>"$root/build/run.lock" </dev/null
}
