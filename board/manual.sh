#!/bin/sh
# Usage: manual.sh MARKDOWN NAME.SECTION SUMMARY VERSION
# Prints a page of docs/ as a man page, so that each fact is written once.
set -eu
name=${2%.*}

{
    printf '# NAME\n\n%s - %s\n\n# DESCRIPTION\n' "$name" "$3"
    # The title goes, headings rise a level, pictures go, and links to other pages become paths.
    # shellcheck disable=SC2016 # Markdown's backquotes
    sed -E '1d; /^`{3}/,/^`{3}/!s/^#(#+ )/\1/; s/!\[[^]]*\]\([^)]*\)//g
            s/\[([^]]*)\]\(#[^)]*\)/\1/g
            s|\]\(([a-z]+\.md)[^)]*\)|](/usr/share/doc/vitrine/\1)|g' "$1"
} | lowdown -s -Tman --out-no-smarty -M "title=$name" -M "section=${2##*.}" -M "source=Vitrine $4"
