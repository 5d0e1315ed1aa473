#!/bin/sh
# Usage: manual.sh MARKDOWN NAME.SECTION SUMMARY VERSION
# Prints a page of docs/ as a man page, so that each fact is written once.
set -eu
name=${2%.*}

# The title goes, headings rise a level, pictures go, and links to other pages become paths.
# shellcheck disable=SC2016 # the backticks are Markdown's
adapt_text() {
    sed -E '1d; /^`{3}/,/^`{3}/!s/^#(#+ )/\1/; s/!\[[^]]*\]\([^)]*\)//g
            s/\[([^]]*)\]\(#[^)]*\)/\1/g
            s|\]\(([a-z]+\.md)[^)]*\)|](/usr/share/doc/vitrine/\1)|g'
}

# A terminal is too narrow for the tables, so each row becomes a term and its definition.
unfold_tables() {
    awk -F ' *[|] *' '
        !/^[|]/ { row = 0; print; next }
        ++row == 1 { for (i = 2; i < NF; i++) heading[i] = $i }
        row > 2 {
            printf "%s\n:", $2
            for (i = 3; i < NF; i++)
                if ($i != "")
                    printf " %s%s%s", (NF > 4 ? "*" heading[i] ":* " : ""), $i, ($i ~ /[.]$/ ? "" : ".")
            print "\n"
        }'
}

{
    printf '# NAME\n\n%s - %s\n\n# DESCRIPTION\n' "$name" "$3"
    adapt_text <"$1" | unfold_tables
} | lowdown -s -Tman --out-no-smarty -M "title=$name" -M "section=${2##*.}" -M "source=Vitrine $4"
