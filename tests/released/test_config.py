"""The released config files open whole."""

from deskhand.settings import NO_CHOICES, Guards
from deskhand.specs.config import load_config

IGNORED = "ignored for desktop apps: profile, channel, cdp, timing, server"
KEYS = {
    "AI_GATEWAY_API_KEY": "from-deskhand",
    "TYPESAFE_API_KEY": "only-in-plain",
    "PLAIN_READ": "0",
}


def test_a_users_config_with_every_key_loads(released):
    environ, folder = {"XDG_CONFIG_HOME": str(released / "home")}, released / "home/deskhand"
    config = load_config(environ, released)
    assert config.values == {
        "files": [str(folder / "mine/*.yaml")],
        "timeout": 9000,
        "specTimeout": 90_000,
        "retries": 2,
        "bail": 1,
        "maxTokens": 50_000,
        "mode": "judge",
        "grep": "mine",
        "grepInvert": "slow",
        "tags": ["nightly"],
        "reporters": [("text", None)],
        "workers": 3,
        "headless": False,
        "trace": "off",
        "input": "takeover",
        "allowApps": ("stockroom", "KeePassXC"),
        "denyApps": ("Terminal",),
        "readOnly": False,
        "judge": "jev",
        "artifacts": folder / "shots",
        "screenshot": "always",
    }
    chosen = {"DESKHAND_INPUT": "takeover", "DESKHAND_JUDGE": "jev"}
    assert config.env == config.variables == environ | KEYS | chosen
    assert list(config.notes) == [f"{folder.relative_to(released) / 'config.yaml'}: {IGNORED}"]
    assert config.completed(NO_CHOICES).guards == Guards(
        allowed=("stockroom", "KeePassXC"), denied=("Terminal",)
    )


def test_a_projects_config_with_every_key_loads_over_it(released, project):
    environ = {"XDG_CONFIG_HOME": str(released / "home")}
    config = load_config(environ, project)
    assert config.values == {
        "files": [str(project / "order.yaml")],
        "timeout": 20_000,
        "specTimeout": 110_000,
        "retries": 0,
        "bail": 2,
        "maxTokens": 1000,
        "mode": "auto-healing",
        "grep": "order",
        "grepInvert": "draft",
        "tags": ["orders", "smoke"],
        "reporters": [
            ("jsonl", None),
            ("junit", project / "out/junit.xml"),
            ("html", project / "out/report.html"),
        ],
        "workers": 2,
        "headless": True,
        "trace": str(project / "out/trace"),
        "input": "polite",
        "allowApps": ("stockroom", "KeePassXC"),
        "narrowedTo": ("stockroom", "python3"),
        "denyApps": ("Mail", "Terminal"),
        "readOnly": False,
        "judge": "local",
        "artifacts": project / "out/artifacts",
        "screenshot": "on-failure",
    }
    chosen = {"DESKHAND_INPUT": "polite", "DESKHAND_JUDGE": "local", "PLAIN_CHANGES": "0"}
    assert config.env == environ | KEYS | chosen
    for_specs = {"STOCKROOM_PASSWORD": "open-sesame", "GREETING": "Grüße, $USER"}
    assert config.variables == environ | KEYS | chosen | for_specs
    assert config.notes[1].endswith(f"deskhand.config.yaml: {IGNORED}, artifacts.trace")
    assert config.completed(NO_CHOICES).guards == Guards(
        ("stockroom", "KeePassXC"), ("stockroom", "python3"), ("Mail", "Terminal")
    )
