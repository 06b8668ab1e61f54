# shellcheck shell=bash
# The last release, for the scripts that compare with it. Source it after lib.sh.

RELEASE=178e9ef
RELEASE_VERSION=0.1.0
RELEASE_ROOT=$BACKSTOP_ROOT/target/release-$RELEASE

# Builds it in RELEASE_ROOT from this repository's history, unless that has been done.
release_build() {
  [ ! -f "$RELEASE_ROOT/built" ] || return 0
  git -C "$BACKSTOP_ROOT" cat-file -e "$RELEASE^{commit}" 2>/dev/null ||
    backstop_fail "this clone lacks the release, commit $RELEASE. Run 'git fetch --unshallow'."
  echo "Building the release in $RELEASE_ROOT ..."
  mkdir -p "$RELEASE_ROOT"
  git -C "$BACKSTOP_ROOT" archive "$RELEASE" | tar -x -C "$RELEASE_ROOT"
  (cd "$RELEASE_ROOT" && mvn -B -q -Dquick -Dmaven.test.skip=true -Dshade.skip package && touch built)
}
