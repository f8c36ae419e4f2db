"""The released config files open whole."""

from deskhand.config.loading import load_config
from deskhand.config.schema import ConfigValues
from deskhand.settings import NO_CHOICES, Guards

IGNORED = "ignored for desktop apps: profile, channel, cdp, timing, server"
KEYS = {
    "AI_GATEWAY_API_KEY": "from-deskhand",
    "TYPESAFE_API_KEY": "only-in-plain",
    "PLAIN_READ": "0",
}


def test_a_users_config_with_every_key_loads(released):
    environ, folder = {"XDG_CONFIG_HOME": str(released / "home")}, released / "home/deskhand"
    config = load_config(environ, released)
    assert config.values == ConfigValues(
        files=(str(folder / "mine/*.yaml"),),
        timeout=9000,
        spec_timeout=90_000,
        retries=2,
        bail=1,
        max_tokens=50_000,
        mode="judge",
        grep="mine",
        grep_invert="slow",
        tags=("nightly",),
        reporters=(("text", None),),
        workers=3,
        headless=False,
        trace="off",
        input="takeover",
        allow_apps=("stockroom", "KeePassXC"),
        deny_apps=("Terminal",),
        read_only=False,
        judge="jev",
        artifacts_dir=folder / "shots",
        artifacts_screenshot="always",
    )
    chosen = {"DESKHAND_INPUT": "takeover", "DESKHAND_JUDGE": "jev"}
    assert config.env == config.variables == environ | KEYS | chosen
    assert list(config.notes) == [f"{folder.relative_to(released) / 'config.yaml'}: {IGNORED}"]
    assert config.completed(NO_CHOICES).guards == Guards(
        allowed=("stockroom", "KeePassXC"), denied=("Terminal",)
    )


def test_a_projects_config_with_every_key_loads_over_it(released, project):
    environ = {"XDG_CONFIG_HOME": str(released / "home")}
    config = load_config(environ, project)
    assert config.values == ConfigValues(
        files=(str(project / "order.yaml"),),
        timeout=20_000,
        spec_timeout=110_000,
        retries=0,
        bail=2,
        max_tokens=1000,
        mode="auto-healing",
        grep="order",
        grep_invert="draft",
        tags=(
            "orders",
            "smoke",
        ),
        reporters=(
            ("jsonl", None),
            ("junit", project / "out/junit.xml"),
            ("html", project / "out/report.html"),
        ),
        workers=2,
        headless=True,
        trace=str(project / "out/trace"),
        input="polite",
        allow_apps=("stockroom", "KeePassXC"),
        deny_apps=("Mail", "Terminal"),
        read_only=False,
        judge="local",
        artifacts_dir=project / "out/artifacts",
        artifacts_screenshot="on-failure",
    )
    chosen = {"DESKHAND_INPUT": "polite", "DESKHAND_JUDGE": "local", "PLAIN_CHANGES": "0"}
    assert config.env == environ | KEYS | chosen
    for_specs = {"STOCKROOM_PASSWORD": "open-sesame", "GREETING": "Grüße, $USER"}
    assert config.variables == environ | KEYS | chosen | for_specs
    assert config.notes[1].endswith(f"deskhand.config.yaml: {IGNORED}, artifacts.trace")
    assert config.completed(NO_CHOICES).guards == Guards(
        ("stockroom", "KeePassXC"), ("stockroom", "python3"), ("Mail", "Terminal")
    )
