"""A desktop portal with version 2 of RemoteDesktop, as its specification describes it."""

import uuid

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

PATH = "/org/freedesktop/portal/desktop"
INVALID = "org.freedesktop.portal.Error.InvalidArgument"
GRANT, DECLINE, SILENCE = 0, 1, None


class StandInPortal:
    def __init__(self, version=2):
        self.version = version
        self.answer, self.devices = GRANT, 3
        """What the person does when asked."""
        self.dialogs, self.tells_places = 0, True
        self.tokens, self.open_requests, self.sessions = set(), set(), {}
        self.events = []

    async def serve(self, address):
        self.bus = await MessageBus(address).connect()
        self.bus.add_message_handler(self._on_message)
        await self.bus.request_name("org.freedesktop.portal.Desktop")

    def end_sessions(self):
        for path, session in self.sessions.items():
            self._signal(session["client"], path, "Session", "Closed", "a{sv}", [{}])
        self.sessions.clear()

    def _on_message(self, call):
        if call.message_type is not MessageType.METHOD_CALL:
            return None
        if call.member == "Get":
            return Message.new_method_return(call, "v", [Variant("u", self.version)])
        if call.member == "Close":
            self.open_requests.discard(call.path)
            self.sessions.pop(call.path, None)
            return Message.new_method_return(call)
        if call.member != "CreateSession" and call.body[0] not in self.sessions:
            return Message.new_error(call, "org.freedesktop.DBus.Error.AccessDenied", "No session")
        if call.member.startswith("Notify"):
            self.events.append(call.body[2:])
            return Message.new_method_return(call)
        options = {key: value.value for key, value in call.body[-1].items()}
        client = call.sender[1:].replace(".", "_")
        request = f"{PATH}/request/{client}/{options['handle_token']}"
        try:
            code, results = getattr(self, f"_{call.member}")(call, options)
        except ValueError as error:
            return Message.new_error(call, INVALID, str(error))
        if code is SILENCE:
            self.open_requests.add(request)
        else:
            self._signal(call.sender, request, "Request", "Response", "ua{sv}", [code, results])
        return Message.new_method_return(call, "o", [request])

    def _CreateSession(self, call, options):
        path = f"{PATH}/session/{options['session_handle_token']}"
        self.sessions[path] = {"client": call.sender}
        return GRANT, {"session_handle": Variant("s", path)}

    def _SelectDevices(self, call, options):
        if self.version < 2 and options.keys() & {"persist_mode", "restore_token"}:
            raise ValueError("Remote desktop sessions cannot persist")
        if "restore_token" in options:
            uuid.UUID(options["restore_token"])
        self.sessions[call.body[0]] |= options
        return GRANT, {}

    def _SelectSources(self, call, options):
        if options.keys() & {"persist_mode", "restore_token"}:
            raise ValueError("Remote desktop sessions cannot persist")
        self.sessions[call.body[0]]["casts"] = True
        return GRANT, {}

    def _Start(self, call, options):
        session = self.sessions[call.body[0]]
        if session.get("restore_token") in self.tokens:
            self.tokens.remove(session["restore_token"])
        else:
            self.dialogs += 1
            if self.answer != GRANT:
                return self.answer, {}
        place = {"position": Variant("(ii)", [1280, 0]), "size": Variant("(ii)", [800, 600])}
        if not self.tells_places:
            del place["position"]
        results = {"devices": Variant("u", self.devices)}
        if session.get("casts"):
            results["streams"] = Variant("a(ua{sv})", [[7, place], [8, {}]])
        if session.get("persist_mode") == 2:
            self.tokens.add(token := str(uuid.uuid4()))
            results["restore_token"] = Variant("s", token)
        return GRANT, results

    def _signal(self, client, path, interface, member, signature, body):
        name, kind = f"org.freedesktop.portal.{interface}", MessageType.SIGNAL
        self.bus.send(Message(client, path, name, member, kind, signature=signature, body=body))
