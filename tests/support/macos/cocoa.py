"""The accessibility API, AppKit, Foundation and pyobjc's own module."""

import contextlib
from types import SimpleNamespace as Names
from typing import NamedTuple

from support.macos.desk import Part
from support.macos.graphics import setters

_CANNOT_COMPLETE, _UNSUPPORTED, _NO_VALUE = -25204, -25205, -25212


class Element(NamedTuple):
    pid: int | None
    window: int | None = None


class ApplicationServices:
    kAXErrorCannotComplete, kAXValueTypeCGPoint, kAXValueTypeCGSize = _CANNOT_COMPLETE, 1, 2

    def __init__(self, desk):
        self._desk = desk

    def AXIsProcessTrusted(self):
        return self._desk.trusted

    def AXUIElementCreateSystemWide(self):
        return Element(None)

    def AXUIElementCreateApplication(self, pid, /):
        return Element(pid)

    def AXUIElementSetMessagingTimeout(self, element, seconds, /):
        assert element.pid is None
        self._desk.timeout = seconds
        return 0

    def AXValueCreate(self, kind, pair, /):
        return Names(kind=kind, pair=pair)

    def AXValueGetValue(self, value, kind, out, /):
        assert out is None
        return (True, tuple(map(float, value.pair))) if kind == value.kind else (False, None)

    def AXUIElementGetPid(self, element, out, /):
        assert out is None
        return 0, element.pid

    def AXUIElementCopyElementAtPosition(self, element, x, y, out, /):
        assert out is None
        if element.pid:
            return 0, self._desk.menu_at.get((x, y), element)
        return (0, Element(self._desk.hit)) if self._desk.hit else (_NO_VALUE, None)

    def AXUIElementCopyAttributeValue(self, element, name, out, /):
        assert out is None
        if isinstance(element, Element) and (program := self._desk.programs.get(element.pid)):
            program.questions += 1
            if program.is_busy:
                return _CANNOT_COMPLETE, None
        value = self._attributes(element).get(name)
        return (_NO_VALUE if value is None else 0), value

    def _attributes(self, element):
        if isinstance(element, Part):
            return {
                "AXRole": element.role,
                "AXTitle": element.title,
                "AXEnabled": bool(element.title),
                "AXMenuItemMarkChar": element.mark,
                "AXChildren": element.children,
                "AXParent": element.parent,
                "AXPosition": element.box and Names(kind=1, pair=element.box[:2]),
                "AXSize": element.box and Names(kind=2, pair=element.box[2:]),
            }
        desk, pid = self._desk, element.pid
        if pid is None:
            is_known = desk.front and desk.names_front
            return {"AXFocusedApplication": Element(desk.front) if is_known else None}
        if element.window:
            pane = desk.pane(element.window)
            role = "AXSheet" if pane.parent else "AXWindow"
            parent = Element(pid, pane.parent)
            return {"AXRole": role, "AXParent": parent, "AXMinimized": not pane.on_screen}
        program = desk.programs[pid]
        return program.attributes | {
            "AXRole": "AXApplication",
            "AXFrontmost": desk.front == pid,
            "AXFocusedWindow": program.key and Element(pid, program.key),
            "AXWindows": [Element(pid, p.number) for p in desk.panes if p.pid == pid and p.listed],
        }

    def AXUIElementSetAttributeValue(self, element, name, value, /):
        desk, program = self._desk, self._desk.programs[element.pid]
        if not program.obeys:
            return _UNSUPPORTED
        match name, bool(element.window):
            case "AXFrontmost", False:
                desk.front = element.pid
            case "AXMain", True:
                program.key = element.window
            case "AXMinimized", True:
                desk.pane(element.window).on_screen = not value
            case "AXPosition" | "AXSize", True:
                pane = desk.pane(element.window)
                assert value.kind == (1 if name == "AXPosition" else 2)
                pane.box = (
                    value.pair + pane.box[2:] if value.kind == 1 else pane.box[:2] + value.pair
                )
            case "AXHidden" | "AXManualAccessibility" | "AXEnhancedUserInterface", False:
                program.attributes[name] = value
            case _:
                raise AssertionError(name)
        return 0

    def AXUIElementPerformAction(self, element, action, /):
        if isinstance(element, Part) and action == "AXPress":
            element.presses += 1
            return element.answer
        if action == "AXScrollToVisible":
            return 0
        assert action == "AXRaise"
        self._desk.panes.sort(key=lambda pane: (-pane.level, pane.number != element.window))
        return 0


def app_kit(desk):
    class NSRunningApplication:
        @classmethod
        def runningApplicationWithProcessIdentifier_(cls, pid, /):
            app = cls()
            app._program = desk.programs.get(pid)
            return app if app._program and app._program.bundle_id else None

        def localizedName(self):
            return self._program.name

        def bundleIdentifier(self):
            return self._program.bundle_id

        def bundleURL(self):
            return self._program.path and Names(path=lambda: self._program.path)

        def activationPolicy(self):
            return self._program.policy

        def activateWithOptions_(self, options, /):
            desk.requests += 1
            return True

    class NSApplication(setters("ActivationPolicy")):
        @classmethod
        def sharedApplication(cls):
            desk.application = cls()
            return desk.application

        def nextEventMatchingMask_untilDate_inMode_dequeue_(self, mask, date, mode, dequeue, /):
            assert date is None, "this would wait"
            return desk.events.pop() if desk.events else None

        def sendEvent_(self, event, /):
            assert event

    class NSImageView(setters("Image")):
        def initWithFrame_(self, frame, /):
            return self

    class NSImage(setters()):
        def initWithData_(self, data, /):
            return data

    looks = ("ContentView", "Opaque", "BackgroundColor", "HasShadow", "AnimationBehavior")
    ways = ("IgnoresMouseEvents", "HidesOnDeactivate", "Level", "CollectionBehavior", "FrameOrigin")

    class NSPanel(setters(*looks, *ways)):
        def initWithContentRect_styleMask_backing_defer_(self, rect, style, backing, defer, /):
            self.style, self.is_showing = style, False
            desk.panels.append(self)
            return self

        def orderFrontRegardless(self):
            self.is_showing = True

        def orderOut_(self, sender, /):
            self.is_showing = False

        def displayIfNeeded(self):
            assert self.is_showing

    classes = (NSRunningApplication, NSApplication, NSImageView, NSImage, NSPanel)
    return Names(
        **{cls.__name__: cls for cls in classes},
        NSColor=Names(clearColor=lambda: "clear"),
        NSApplicationActivationPolicyRegular=0,
        NSApplicationActivationPolicyAccessory=1,
        NSApplicationActivateIgnoringOtherApps=2,
        NSEventMaskAny=2**64 - 1,
        NSWindowStyleMaskBorderless=0,
        NSWindowStyleMaskNonactivatingPanel=128,
        NSBackingStoreBuffered=2,
        NSWindowAnimationBehaviorNone=2,
        NSWindowCollectionBehaviorCanJoinAllSpaces=1,
        NSWindowCollectionBehaviorStationary=16,
        NSWindowCollectionBehaviorIgnoresCycle=64,
        NSWindowCollectionBehaviorFullScreenAuxiliary=256,
    )


def foundation(desk):
    class NSMetadataItem(setters()):
        def initWithURL_(self, url, /):
            self._facts = desk.spotlight.get(url.file)
            return self if self._facts else None

        def valueForAttribute_(self, name, /):
            value = self._facts.get(name)
            is_date = name.endswith("Date") and value
            return Names(timeIntervalSince1970=value.timestamp) if is_date else value

    return Names(
        NSMetadataItem=NSMetadataItem,
        NSURL=Names(fileURLWithPath_=lambda path, /: Names(file=path)),
        NSData=Names(dataWithBytes_length_=lambda data, length, /: data[:length]),
        NSDefaultRunLoopMode="kCFRunLoopDefaultMode",
    )


def objc(desk):
    @contextlib.contextmanager
    def autorelease_pool():
        desk.pools += 1
        try:
            yield
        finally:
            desk.pools -= 1

    def pyobjc_id(thing, /):
        desk.objects[id(thing)] = thing
        return id(thing)

    return Names(autorelease_pool=autorelease_pool, pyobjc_id=pyobjc_id)
