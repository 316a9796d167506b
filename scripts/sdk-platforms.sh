# What scripts/build-sdk and scripts/test-sdk share. They run it from the checkout's top.
# shellcheck shell=bash disable=SC2034

# Sets $platforms from a script's arguments.
read_platforms() {
  local platform known=(linux-x86_64 linux-arm64 windows-x86_64)
  platforms=("${@:-${known[@]}}")
  for platform in "${platforms[@]}"; do
    if [[ $platform == -h || $platform == --help ]]; then
      exec sed -n '2,3s/^# //p' "scripts/${0##*/}"
    elif [[ " ${known[*]} " != *" $platform "* ]]; then
      echo "There is no platform '$platform', only: ${known[*]}" >&2
      exit 2
    fi
  done
}

# Sets a platform's $work folder, the $root of other people's libraries, and its SDK's $name and $archive.
locate_platform() {
  work=$PWD/build/sdk/$1
  root=$work/root
  name=homing-sdk-$(sed -n 's/^project(homing VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)-$1
  archive=$PWD/build/sdk/$name.tar.gz
  [[ $1 != windows-* ]] || archive=$PWD/build/sdk/$name.zip
}
