"""Input events, with the kernel's numbers."""

Event = tuple[int, int, int]
Frame = list[Event]

EV_SYN, EV_KEY, EV_REL, EV_ABS, EV_MSC = range(5)
MSC_SCAN = 4
KEY_F13 = 183
BTN_LEFT, BTN_RIGHT, BTN_TOUCH = 0x110, 0x111, 0x14A
REL_X, REL_Y = 0, 1
ABS_X, ABS_Y = 0, 1
ABS_MT_SLOT, ABS_MT_POSITION_X, ABS_MT_POSITION_Y, ABS_MT_TRACKING_ID = 0x2F, 0x35, 0x36, 0x39
INPUT_PROP_DIRECT = 1

REPORT: Event = (EV_SYN, 0, 0)
MOUSE_MOTION: list[Event] = [(EV_REL, REL_X, 1), (EV_REL, REL_Y, -1)]
