"""The desktop portal's input and pixels: RemoteDesktop, ScreenCast and PipeWire."""
