"""The command line that board.mk uses."""

import argparse
import os
import subprocess

from builder.board import Board
from builder.image import build_image
from builder.package import build_package

parser = argparse.ArgumentParser(prog="builder")
parser.add_argument("--version", required=True)
commands = parser.add_subparsers(dest="command", required=True)
deb = commands.add_parser("deb")
deb.add_argument("suite")
deb.add_argument("architecture")
image = commands.add_parser("image")
image.add_argument("board")
image.add_argument("--quick", action="store_true", help="compress lightly")
arguments = parser.parse_args()

os.umask(0o022)
os.environ["PATH"] += ":/usr/sbin"
try:
    if arguments.command == "deb":
        print(build_package(arguments.version, arguments.suite, arguments.architecture))
    else:
        print(build_image(arguments.version, Board(arguments.board), arguments.quick))
except subprocess.CalledProcessError as failure:
    raise SystemExit(f"{failure.cmd[0]} failed with status {failure.returncode}") from None
