# shellcheck shell=bash disable=SC2154
# For ./run package: gathers the program and all that it loads into one folder that runs anywhere.

# What is loaded by name at run time, relative to the dependencies' prefix.
loaded_by_name=(
  lib/qt6/plugins/{platforms/libq{xcb,offscreen},xcbglintegrations/libqxcb-{glx,egl}-integration,renderers/libopenglrenderer}.so
  lib/qt6/plugins/{iconengines/libqsvgicon,imageformats/libq{jpeg,svg},tls/libqopensslbackend}.so
  'lib/qt6/plugins/platforminputcontexts/libcompose*.so' 'lib/vips-modules-*/vips-heif.so' lib/libssl.so.3
  lib/libmkl_{def,mc3,avx2,avx512,vml_def,vml_mc3,vml_avx2,vml_avx512,vml_cmpt,intel_thread}.so.2
  'lib/libcudnn*.so.?' 'lib/libnvrtc*.so.*' 'lib/libtorch_cuda_linalg.so'
)
# Header-only libraries and data, whose packages own none of the bundled libraries.
also_bundled=(eigen nlohmann_json cli11 xkeyboard-config font-ttf-dejavu-sans-mono)

# libraries_of FILE...: prints those in lib/ that they need, directly or not. ldd would give only one name of each.
libraries_of() {
  local -A found=()
  local next=("$@") needed name
  while ((${#next[@]} > 0)); do
    needed=$(bin/x86_64-conda-linux-gnu-readelf -d "${next[@]}" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
    next=()
    for name in $needed; do
      [[ -e lib/$name && ! ${found[$name]-} ]] || continue
      found[$name]=1
      next+=("lib/$name")
      echo "lib/$name"
    done
  done
}

# bundle SUFFIX: writes dist/restage-VERSION-linux-x86_64SUFFIX.tar.gz, and prints its path.
bundle() (
  name=restage-$("$root/build/bin/restage" --version | cut -d' ' -f2)-linux-x86_64$1
  work=$(mktemp -d "$root/build/package.XXXX")
  trap 'rm -r "$work"' EXIT
  home=$work/$name
  with_tools cmake --install "$root/build" --prefix "$home" --strip >/dev/null
  mkdir -p "$home"/{libexec,share/restage/fonts} "$root/dist"
  mv "$home/bin/restage" "$home/libexec"
  cp "$root/packaging/launcher" "$home/bin/restage"
  cp "$root/packaging/add-to-desktop" "$home/bin/restage-add-to-desktop"
  cp "$root/packaging/fonts.conf" "$home/share/restage"

  cd "$RESTAGE_DEPS" || exit
  mapfile -t files < <(for pattern in "${loaded_by_name[@]}"; do compgen -G "$pattern" || true; done)
  mapfile -t -O "${#files[@]}" files < <(libraries_of "$root"/build/bin/{restage,librestage_networks.so} "${files[@]}")
  printf '%s\n' "${files[@]}" | sort -u >"$work/files"
  xargs -d '\n' cp -L --parents -t "$home" <"$work/files"
  # Two names of one library must stay one, or it would be loaded twice.
  for file in "${files[@]}"; do
    for other in "${files[@]}"; do
      [[ ! $other < $file || ! $file -ef $other ]] || ln -f "$home/$other" "$home/$file"
    done
  done
  cp -rL share/X11/{xkb,locale} "$home/share/restage"
  cp fonts/DejaVuSans.ttf "$home/share/restage/fonts"

  owners=$({
    sed 's/.*/"&"/' "$work/files" | grep -lF -f /dev/stdin conda-meta/*.json
    for package in "${also_bundled[@]}"; do compgen -G "conda-meta/$package-[0-9]*.json"; done
  } | sort -u | paste -sd';')
  with_tools cmake -DHOME="$home" -DPREFIX="$RESTAGE_DEPS" -DOWNERS="$owners" -P "$root/packaging/finish.cmake" >&2
  tar -C "$work" -I 'gzip -3' -cf "$work/archive" "$name"
  mv "$work/archive" "$root/dist/$name.tar.gz"
  echo "$root/dist/$name.tar.gz"
)
