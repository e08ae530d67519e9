# shellcheck shell=bash
# The .deb's contents work for an ordinary user, from another folder, with no checkout in reach.
source tests/support/testing.sh

need dpkg-deb dpkg-shlibdeps cmake cpack file man jq afl-fuzz setpriv
expect_status 0 cpack --config "$(dirname "$DIVERGE")/CPackConfig.cmake" -B "$scratch/package"
deb=$(echo "$scratch"/package/*.deb)
expect_status 0 dpkg-deb --field "$deb" Depends
for dependency in afl++ libllvm22 libglib2.0 libjansson libseccomp; do
    expect_text "$dependency"
done
dpkg-deb --extract "$deb" "$scratch/root"
usr=$scratch/root/usr
[[ -z $(find "$usr" -type l) ]] || fail "the package holds a link: $(find "$usr" -type l)"

expect_status 0 man --warnings -l "$usr/share/man/man1/diverge.1"
[[ ! -s $scratch/err ]] || fail "$(cat "$scratch/err")"
cp "$scratch/out" "$scratch/manual"
complete_words() {
    bash -c 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _diverge "$1"
        echo "${COMPREPLY[@]}"' - "$usr/share/bash-completion/completions/diverge" "$usr/bin/diverge" "$@"
}
[[ $(complete_words fu) == fuzz ]] || fail "no completion of commands"
[[ $(complete_words fuzz --fam) == --family ]] || fail "no completion of options"
[[ $(complete_words patch --load) == --load-pass-plugin ]] || fail "no completion of long options"
[[ $(complete_words patch --baseline 22) == 22 ]] || fail "no completion of versions"
for command in $(complete_words ""); do
    expect_text "$command" "$scratch/manual"
done

chmod 755 "$scratch"
mkdir -m 777 "$scratch/home"
as_user=(env -i "HOME=$scratch/home" "PATH=$usr/bin:/usr/bin:/bin")
((EUID != 0)) || as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups "${as_user[@]}")
cd "$scratch/home"
expect_status 0 "${as_user[@]}" diverge fuzz -o "my campaign" --time 15s --jobs 1
expect_status 0 "${as_user[@]}" diverge status "my campaign" --json
jq -e '.compared > 0 and .blocks > 0' "$scratch/out" >/dev/null || fail "$(cat "$scratch/out")"
expect_status 0 "${as_user[@]}" diverge report "my campaign" -o page.html
