#!/bin/sh
# Runs commands in a test guest. The host writes /rig/jobs/N/command and sends N down the second
# serial port; the command's output and exit status appear beside it.
export HOME=/root LANG=C.UTF-8
exec 3</dev/ttyS1
stty -echo <&3
: >/rig/ready
while read -r number <&3; do
    job=/rig/jobs/$number
    (
        sh "$job/command" </dev/null >>"$job/stdout" 2>>"$job/stderr" 3<&-
        echo $? >"$job/status"
    ) 2>/dev/null &
done
