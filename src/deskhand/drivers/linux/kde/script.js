// Runs inside KWin. It asks Deskhand for a command, carries it out, and asks again with the state.
// SETTINGS is put before it. It unloads itself when it is told to, or gets no answer.

const FULL_SCREEN_EFFECTS = ['overview', 'windowview', 'tileseditor', 'cube'];

const COMMANDS = {
    activate: window => { workspace.activeWindow = window; },
    maximize: window => window.setMaximize(true, true),
    minimize: window => { window.minimized = true; },
    close: window => window.closeWindow(),
    restore(window) {
        if (window.minimized) {
            window.minimized = false;
        } else {
            window.fullScreen = false;
            window.setMaximize(false, false);
        }
    },
    place(window, [x, y, width, height]) {
        const frame = window.frameGeometry, client = window.clientGeometry;
        width += frame.width - client.width;
        height += frame.height - client.height;
        window.frameGeometry = {x, y, width, height};
    },
};

function box(rect) {
    return [rect.x, rect.y, rect.width, rect.height].map(Math.round);
}

function isShown(window) {
    const here = window.onAllDesktops || window.desktops.includes(workspace.currentDesktop);
    const now = !window.activities.length || window.activities.includes(workspace.currentActivity);
    return here && now && !window.minimized && !window.hidden;
}

function describe(window) {
    return {
        key: String(window.internalId),
        pid: window.pid,
        title: window.captionNormal ?? window.caption,
        surface: box(window.bufferGeometry),
        content: box(window.clientGeometry),
        frame: box(window.frameGeometry),
        shown: isShown(window),
        active: window.active,
        modal: window.modal,
        maximized: window.fullScreen || String(box(window.frameGeometry))
            === String(box(workspace.clientArea(KWin.MaximizeArea, window))),
        popup: window.popupWindow,
        tooltip: window.tooltip,
        overlay: !window.managed || window.dock || window.notification
            || window.criticalNotification || window.onScreenDisplay,
    };
}

function state() {
    return {
        windows: workspace.stackingOrder.filter(w => !w.deleted && !w.desktopWindow).map(describe),
        effect: FULL_SCREEN_EFFECTS.some(name => workspace.isEffectActive(name)),
        pointer: [workspace.cursorPos.x, workspace.cursorPos.y].map(Math.round),
    };
}

function leave() {
    callDBus('org.kde.KWin', '/Scripting', 'org.kde.kwin.Scripting', 'unloadScript', SETTINGS.name);
}

const patience = new QTimer();
patience.interval = SETTINGS.patience;
patience.timeout.connect(leave);

function ask() {
    patience.start();
    callDBus(SETTINGS.bus, '/', SETTINGS.interface, 'Next', JSON.stringify(state()), text => {
        const command = JSON.parse(text);
        if (command.verb === 'leave') {
            return leave();
        }
        const window = workspace.stackingOrder.find(w => String(w.internalId) === command.key);
        if (window) {
            COMMANDS[command.verb](window, command.box);
        }
        ask();
    });
}

ask();
