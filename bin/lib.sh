# shellcheck shell=bash
# Shared by the scripts in bin/. Written for bash 3.2 and later, and tested on Linux.
#
# A script starts like this, so that it also works through a symlink:
#
#   #!/usr/bin/env bash
#   self=$0
#   while [ -L "$self" ]; do
#     link=$(readlink "$self")
#     case $link in /*) self=$link ;; *) self=$(dirname "$self")/$link ;; esac
#   done
#   . "$(dirname "$self")/lib.sh"
#   backstop_run redrive-cli dev.backstop.cli.Main "$@"
#
# It then has, with the working directory unchanged:
#
#   BACKSTOP_ROOT                   the repository
#   backstop_run MODULE ARGS...     builds MODULE if needed and replaces the shell with Java on its
#                                   classpath; ARGS are JVM flags, the main class and its arguments
#   backstop_classpath MODULE       builds MODULE if needed and prints its runtime classpath
#   backstop_java ARGS...           replaces the shell with Java
#   backstop_fail MESSAGE           prints MESSAGE on stderr and exits with 1
#
# JAVA_HOME chooses the JDK, JAVA_OPTS adds JVM flags, and BACKSTOP_CLASSPATH adds jars to
# backstop_run. Builds write to stderr only.

set -euo pipefail

BACKSTOP_ROOT=$(CDPATH='' cd -P -- "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

backstop_fail() {
  echo "${0##*/}: $1" >&2
  exit 1
}

backstop_java() {
  local java=${JAVA_HOME:+$JAVA_HOME/bin/}java
  command -v "$java" >/dev/null ||
    backstop_fail "cannot find $java. Install JDK 17 or later, or point JAVA_HOME at one."
  set -f # JAVA_OPTS is split into words, but not matched against files.
  # The two flags spare users of JDK 24 and later a screen of warnings about the brokers' libraries.
  # shellcheck disable=SC2086
  exec "$java" --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow \
    ${JAVA_OPTS:-} "$@"
}

backstop_classpath() {
  if _backstop_is_stale "$1"; then
    _backstop_build "$1"
  fi
  echo "$BACKSTOP_ROOT/$1/target/classes:$(cat "$BACKSTOP_ROOT/$1/target/launcher.classpath")"
}

backstop_run() {
  local classpath
  classpath=$(backstop_classpath "$1") || exit
  shift
  # As in packaging/launcher. Java skips what it cannot find, and reads an empty entry as ".".
  local entries=() entry
  IFS=: read -r -a entries <<<"${BACKSTOP_CLASSPATH:-}"
  for entry in ${entries[@]+"${entries[@]}"}; do
    [ -n "$entry" ] || continue
    [ -r "${entry%/\*}" ] || backstop_fail \
      "BACKSTOP_CLASSPATH names $entry, which cannot be read. Give jars or directories, separated by colons."
    classpath=$classpath:$entry
    [ ! -d "$entry" ] || classpath=$classpath:$entry/*
  done
  backstop_java -cp "$classpath" "$@"
}

# Whether MODULE was never built here, has lost a jar, or is older than a source that it uses.
_backstop_is_stale() {
  local module=$BACKSTOP_ROOT/$1 entry
  local stamp=$module/target/launcher.stamp
  local sources=("$BACKSTOP_ROOT"/{,packaging/}pom.xml "$module/pom.xml" "$module/src/main")
  [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$BACKSTOP_ROOT" ] || return 0

  local entries=()
  IFS=: read -r -a entries <"$module/target/launcher.classpath" || true
  for entry in ${entries[@]+"${entries[@]}"}; do
    [ -e "$entry" ] || return 0
    case $entry in
      "$BACKSTOP_ROOT"/*/target/*) sources+=("${entry%/target/*}"/{pom.xml,src/main}) ;;
    esac
  done
  [ -n "$(find "${sources[@]}" -newer "$stamp" -print 2>/dev/null | head -n 1)" ]
}

_backstop_build() {
  local target=$BACKSTOP_ROOT/$1/target
  command -v mvn >/dev/null || backstop_fail "cannot find mvn. Install Maven 3.8 or later."
  echo "Building $1 (the first build downloads its dependencies) ..." >&2

  # Stamped before the build, so that an edit made meanwhile counts as newer.
  mkdir -p "$target"
  rm -f "$target/launcher.stamp"
  echo "$BACKSTOP_ROOT" >"$target/launcher.building.$$"
  local output
  if ! output=$(cd "$BACKSTOP_ROOT" && mvn -B -q -Dquick -Dmaven.test.skip=true -Dshade.skip -pl "$1" -am \
    package dependency:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile=target/launcher.classpath </dev/null 2>&1); then
    rm -f "$target/launcher.building.$$"
    echo "$output" >&2
    backstop_fail "could not build $1."
  fi
  mv "$target/launcher.building.$$" "$target/launcher.stamp"
}
