"""A board's description, from its folder and the common one."""

from configparser import ConfigParser

from builder.tools import BOARD


class Board:
    def __init__(self, name: str) -> None:
        known = sorted(path.parent.name for path in BOARD.glob("*/card.sh"))
        if name not in known:
            raise SystemExit(f"Choose a board with BOARD=NAME; there are: {', '.join(known)}")
        self.name = name
        self.folder = BOARD / name
        self.folders = (BOARD / "common", self.folder)

    def words(self, key: str) -> list[str]:
        found: list[str] = []
        for folder in self.folders:
            parser = ConfigParser()
            parser.read(folder / "board.ini")
            found += parser["board"].get(key, "").split()
        return found

    def value(self, key: str) -> str:
        return self.words(key)[-1]
