// Evaluates a test's JavaScript in a private GNOME Shell, so that tests need not trust Deskhand.
// support/gnome.py puts the imports of the shell's version before it, and its export after it.

const INTERFACE = `<node><interface name="test.Witness"><method name="Ask">
<arg type="s" direction="in"/><arg type="s" direction="out"/></method></interface></node>`;

// From the bottom up. The actors' own order follows only with the next frame.
function windows() {
    const all = global.get_window_actors().map(actor => actor.meta_window);
    return global.display.sort_windows_by_stacking(all.filter(w => !w.is_override_redirect()));
}

class Witness {
    enable() {
        // Such as the one that warns root, which would lie over the tests' windows.
        Main.messageTray.bannerBlocked = true;
        this.served = Gio.DBusExportedObject.wrapJSObject(INTERFACE, {
            Ask: expression => JSON.stringify(eval(expression) ?? null),
        });
        this.served.export(Gio.DBus.session, '/test/Witness');
    }

    disable() {
        this.served.unexport();
    }
}
