"""Quartz and ScreenCaptureKit."""

import threading
from dataclasses import dataclass, field
from types import SimpleNamespace as Names

from PIL import Image

_INFO = ("Number", "OwnerPID", "OwnerName", "Name", "Bounds", "Layer", "Alpha")


@dataclass
class Event:
    kind: int
    code: int | None = None
    location: tuple | None = None
    in_window: tuple | None = None
    wheels: tuple = ()
    # As if the person held Shift.
    flags: int = 1 << 17
    units: bytes = b""
    fields: dict = field(default_factory=dict)
    to: int | str | None = None


class Quartz:
    kCGNullWindowID = kCGWindowListOptionAll = kCGHIDEventTap = 0
    kCGWindowListOptionOnScreenOnly, kCGWindowListExcludeDesktopElements = 1, 16
    kCGEventLeftMouseDown, kCGEventLeftMouseUp, kCGEventRightMouseDown = 1, 2, 3
    kCGEventRightMouseUp, kCGEventMouseMoved, kCGEventLeftMouseDragged = 4, 5, 6
    kCGEventRightMouseDragged, kCGEventOtherMouseDragged = 7, 27
    kCGEventOtherMouseDown, kCGEventOtherMouseUp, kCGAnyInputEventType = 25, 26, 0xFFFFFFFF
    kCGEventSourceStatePrivate, kCGEventSourceStateHIDSystemState = -1, 1
    kCGMouseEventClickState, kCGMouseEventWindowUnderMousePointer = 1, 91
    kCGMouseEventWindowUnderMousePointerThatCanHandleThisEvent = 92
    kCGScrollEventUnitLine, kCGImageAlphaNoneSkipLast = 1, 5
    kCGColorSpaceSRGB, kCGSessionOnConsoleKey = "kCGColorSpaceSRGB", "kCGSSessionOnConsoleKey"
    CATransaction = Names(flush=lambda: None)

    def __init__(self, desk):
        self._desk = desk
        vars(self).update({f"kCGWindow{name}": f"kCGWindow{name}" for name in _INFO})

    def CGWindowListCopyWindowInfo(self, option, relative_to, /):
        assert self._desk.pools
        shown = [pane for pane in self._desk.panes if pane.on_screen]
        return [self._info(pane) for pane in (shown if option & 1 else self._desk.panes[::-1])]

    def _info(self, pane):
        box = dict(zip(("X", "Y", "Width", "Height"), map(float, pane.box), strict=True))
        owner = self._desk.programs[pane.pid].name
        values = (pane.number, pane.pid, owner, pane.title, box, pane.level, pane.alpha)
        return {f"kCGWindow{k}": v for k, v in zip(_INFO, values, strict=True) if v is not None}

    def CGSessionCopyCurrentDictionary(self):
        return self._desk.session

    def CGPreflightScreenCaptureAccess(self):
        return self._desk.may_capture

    def CGMainDisplayID(self):
        return 1

    def CGGetOnlineDisplayList(self, most, displays, count, /):
        assert (displays, count) == (None, None)
        return 0, tuple(self._desk.displays)[:most], len(self._desk.displays)

    def CGDisplayMirrorsDisplay(self, display, /):
        return self._desk.mirrors.get(display, 0)

    def CGDisplayBounds(self, display, /):
        x, y, width, height = map(float, self._desk.displays[display][0])
        return (x, y), (width, height)

    def CGDisplayIsMain(self, display, /):
        return int(display == 1)

    def CGDisplayRotation(self, display, /):
        return 0.0

    def CGDisplayCopyDisplayMode(self, display, /):
        box, scale = self._desk.displays[display]
        return Names(points=box[2], pixels=box[2] * scale)

    def CGDisplayModeGetWidth(self, mode, /):
        return mode.points

    def CGDisplayModeGetPixelWidth(self, mode, /):
        return mode.pixels

    def CGEventSourceCreate(self, state, /):
        return Names(state=state, suppression=0.25)

    def CGEventSourceSetLocalEventsSuppressionInterval(self, source, seconds, /):
        source.suppression = seconds

    def CGEventSourceFlagsState(self, state, /):
        return self._desk.flags

    def CGEventSourceButtonState(self, state, button, /):
        return button in self._desk.buttons

    def CGEventSourceSecondsSinceLastEventType(self, state, kind, /):
        return self._desk.idle

    def CGEventCreate(self, source, /):
        return Event(0, location=self._desk.pointer)

    def CGEventGetLocation(self, event, /):
        return event.location

    def CGEventSetLocation(self, event, point, /):
        event.location = point

    def CGEventCreateKeyboardEvent(self, source, code, down, /):
        assert (0 <= code < 128, type(down), source.suppression) == (True, bool, 0)
        return Event(10 if down else 11, code)

    def CGEventCreateMouseEvent(self, source, kind, point, button, /):
        return Event(kind, button, point)

    def CGEventCreateScrollWheelEvent(self, source, unit, count, /, *wheels):
        assert len(wheels) == count
        return Event(22, location=self._desk.pointer, wheels=wheels)

    def CGEventKeyboardSetUnicodeString(self, event, length, text, /):
        assert 2 * length <= len(text.encode("utf-16-le"))
        event.units = text.encode("utf-16-le")[: 2 * length]

    def CGEventSetFlags(self, event, flags, /):
        event.flags = flags

    def CGEventSetIntegerValueField(self, event, number, value, /):
        event.fields[number] = value

    def CGEventPostToPid(self, pid, event, /):
        event.to = pid
        self._desk.posted.append(event)

    def CGEventPost(self, tap, event, /):
        event.to = "devices"
        self._desk.posted.append(event)

    def CGColorSpaceCreateWithName(self, name, /):
        return Names(name=name)

    def CGBitmapContextCreate(self, data, width, height, bits, row, space, info, /):
        assert (bits, info, row * height) == (8, 5, len(data))
        return Names(data=memoryview(data))

    def CGContextDrawImage(self, context, rect, image, /):
        context.data[:] = image.resize(rect[1]).convert("RGBX").tobytes()


def setters(*names):
    """A class whose instances note each of these properties, and have no others."""

    def setter(name):
        return lambda self, value, /: self.values.__setitem__(name, value)

    class Cocoa:
        def __init__(self):
            self.values = {}

        @classmethod
        def alloc(cls):
            return cls()

    for name in names:
        setattr(Cocoa, f"set{name}_", setter(name))
    return Cocoa


def screen_capture_kit(desk):
    class SCStreamConfiguration(setters("SourceRect", "Width", "Height", "ShowsCursor")):
        def init(self):
            return self

    class SCContentFilter(setters()):
        def initWithDisplay_excludingApplications_exceptingWindows_(self, display, apps, but, /):
            self.display, self.only = display.displayID(), None
            return self

        def initWithDisplay_includingWindows_(self, display, windows, /):
            self.display, self.only = display.displayID(), {w.windowID() for w in windows}
            return self

    def answer(handler, result):
        assert desk.may_capture, "this would prompt"
        error = desk.capture_error and Names(localizedDescription=lambda: desk.capture_error)
        thread = threading.Thread(target=handler, args=(None if error else result, error))
        thread.start() if desk.answers else desk.unanswered.append(thread)

    class SCShareableContent:
        @staticmethod
        def getShareableContentWithCompletionHandler_(handler, /):
            desk.listings += 1
            displays = [Names(displayID=lambda n=n: n) for n in desk.displays]
            windows = [Names(windowID=lambda n=pane.number: n) for pane in desk.panes]
            answer(handler, Names(displays=lambda: displays, windows=lambda: windows))

    class SCScreenshotManager:
        @staticmethod
        def captureImageWithFilter_configuration_completionHandler_(chosen, given, handler, /):
            left, top, *size = desk.displays[chosen.display][0]
            image = Image.new("RGB", size, "black" if chosen.only else "gray")
            for pane in reversed(desk.panes):
                if pane.on_screen and (not chosen.only or chosen.only & {pane.number, pane.parent}):
                    x, y, width, height = pane.box
                    image.paste(
                        pane.colour, (x - left, y - top, x - left + width, y - top + height)
                    )
            (x, y), (width, height) = given.values["SourceRect"]
            part = image.crop((x, y, x + width, y + height))
            answer(handler, part.resize((given.values["Width"], given.values["Height"])))

    classes = (SCStreamConfiguration, SCContentFilter, SCShareableContent, SCScreenshotManager)
    return Names(**{cls.__name__: cls for cls in classes})
