"""A multi-touch screen in a guest, made with uinput, which QEMU 7 cannot emulate.

The guest runs this file as a program, and reads lines of "SLOT X Y" or "SLOT" from a FIFO.
"""

import fcntl
import os
import select
import struct
import sys

EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
BTN_TOUCH = 0x14A
ABS_X, ABS_Y, MT_SLOT, MT_X, MT_Y, MT_TRACKING_ID = 0, 1, 0x2F, 0x35, 0x36, 0x39
INPUT_PROP_DIRECT = 1
UI_DEV_CREATE, UI_DEV_SETUP, UI_ABS_SETUP = 0x5501, 0x405C5503, 0x401C5504
UI_SET_EVBIT, UI_SET_KEYBIT, UI_SET_PROPBIT = 0x40045564, 0x40045565, 0x4004556E
BUS_VIRTUAL = 6
MAXIMUM = 65535
NAME = "Test touch screen"


def create() -> int:
    device = os.open("/dev/uinput", os.O_WRONLY)
    for request, bit in ((UI_SET_EVBIT, EV_KEY), (UI_SET_EVBIT, EV_ABS),
                         (UI_SET_KEYBIT, BTN_TOUCH), (UI_SET_PROPBIT, INPUT_PROP_DIRECT)):
        fcntl.ioctl(device, request, bit)
    for axis in (ABS_X, ABS_Y, MT_SLOT, MT_X, MT_Y, MT_TRACKING_ID):
        fcntl.ioctl(device, UI_ABS_SETUP,
                    struct.pack("H6i", axis, 0, 0, 4 if axis == MT_SLOT else MAXIMUM, 0, 0, 0))
    fcntl.ioctl(device, UI_DEV_SETUP, struct.pack("4H80sI", BUS_VIRTUAL, 1, 1, 1, NAME.encode(), 0))
    fcntl.ioctl(device, UI_DEV_CREATE)
    return device


def report(device: int, fingers: dict[int, tuple[int, int]], slot: int) -> None:
    events = [(EV_ABS, MT_SLOT, slot), (EV_ABS, MT_TRACKING_ID, slot if slot in fingers else -1)]
    if slot in fingers:
        events += [(EV_ABS, MT_X, fingers[slot][0]), (EV_ABS, MT_Y, fingers[slot][1])]
    events += [(EV_KEY, BTN_TOUCH, bool(fingers)), (EV_SYN, 0, 0)]
    os.write(device, b"".join(struct.pack("llHHi", 0, 0, *event) for event in events))


def serve(fifo: str) -> None:
    device = create()
    fingers: dict[int, tuple[int, int]] = {}
    with open(fifo, "r+b", buffering=0) as commands:
        while True:
            # A real finger trembles, so however slow the test is, the visitor has not left.
            while not select.select([commands], [], [], 0.5)[0]:
                for slot, (x, y) in fingers.items():
                    fingers[slot] = (x ^ 1, y)
                    report(device, fingers, slot)
            words = commands.readline().split()
            slot = int(words[0])
            if words[1:]:
                fingers[slot] = (int(float(words[1]) * MAXIMUM), int(float(words[2]) * MAXIMUM))
            else:
                del fingers[slot]
            report(device, fingers, slot)


if __name__ == "__main__":
    serve(sys.argv[1])
