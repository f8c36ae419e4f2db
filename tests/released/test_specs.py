"""The released specs load whole, and one replays."""

import json
import os
import subprocess

import pytest
from support.agent import DESKHAND

from deskhand.specs.spec import load_spec


def test_a_spec_with_every_key_and_step_loads(project):
    spec = load_spec(project / "order.yaml", {"STOCKROOM_PASSWORD": "open-sesame"})
    assert json.loads(json.dumps(spec.as_json())) == {
        "name": "An order is saved",
        "app": "stockroom",
        "launch": ["/usr/bin/python3", "stockroom.py", "witness"],
        "env": {"customer": {"name": "Zoë"}, "password": "open-sesame"},
        "dir": str(project),
        "hooks": str(project / "order_hooks.py"),
        "goal": "Order a large part",
        "tags": ["orders", "smoke"],
        "timeout": 100_000,
        "steps": [
            {"fill": {"target": "the Customer field", "value": "${env.customer.name}"}},
            {"click": "the Customer field"},
            {"press": "End"},
            {"type": " Lovelace"},
            {"fill": {"target": "the Password field", "value": "${env.password}"}},
            {"expect": 'The Customer field contains "${env.customer.name}"'},
            {"select": {"target": "the Size drop-down", "value": "${hooks.order.size}"}},
            {"check": "Gift wrap"},
            {"uncheck": "the Express box"},
            {"click": "the second Add button"},
            {"click": "the Recuont button"},
            {"click": "the South cell"},
            {"scroll": "down: the Towns list"},
            {"hover": "the Help button"},
            {"dblclick": "the Crate button"},
            {"rightclick": "the Shelf button"},
            {"drag": {"source": "the Crate button", "target": "the Shelf button"}},
            {"mouse": {"x": 100, "y": 100}},
            {"press": "Control+k"},
            {"menu": "File > Export"},
            {"click": "the Dismiss button", "optional": True},
            {"click": "the Save button"},
            {"wait": 'The text "saved ${env.customer.name} Lovelace" is shown'},
            {
                "expect": [
                    "Gift wrap is checked",
                    "The Help button is left of the Crate button",
                    "There is no Delete button",
                    "The table has 2 rows",
                    'The text "Returns are free" is shown',
                ]
            },
            {"expect": {"that": "The terms sound generous", "within": "the Terms group"}},
        ],
    }
    assert (spec.secrets, spec.warnings) == (["open-sesame"], [])
    assert [(placed.file.name, placed.number) for placed in spec.steps] == [
        *(("customer.yaml", number) for number in range(6)),
        *(("order.yaml", number) for number in range(1, 20)),
    ]


def test_a_spec_that_the_save_tool_wrote_loads(project):
    spec = load_spec(project / "saved.yaml", {"PASSWORD": "open-sesame"})
    assert json.loads(json.dumps(spec.as_json())) == {
        "name": "Saved by an agent",
        "app": "stockroom",
        "launch": [],
        "env": {"password": "open-sesame"},
        "dir": str(project),
        "hooks": str(project / "order_hooks.py"),
        "goal": "Order a large part",
        "tags": [],
        "timeout": None,
        "steps": [
            {"fill": {"target": "the Customer field", "value": "007"}},
            {"fill": {"target": "the Password field", "value": "${env.password}"}},
            {"select": {"target": "Size", "value": "${hooks.order.size}"}},
            {"click": "the Save button"},
            {"expect": 'The text "saved 007" is shown'},
        ],
    }


@pytest.mark.desktop
def test_the_spec_replays_with_no_judge(project):
    command = [DESKHAND, "run", "--mode", "no-judge"]
    env = os.environ | {"XDG_CONFIG_HOME": str(project / "nowhere")}
    done = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    steps = json.loads(done.stdout)["steps"]
    assert [step["status"] for step in steps] == [*["pass"] * 20, "skipped", *["pass"] * 4]
    # All but the five that have no target or claim, and the one that was skipped.
    assert sum("replayed" in step for step in steps) == 19
    # One scroll, or one visit of the pointer, may reach the app as several events.
    assert list(dict.fromkeys((project / "witness").read_text("utf-8").splitlines())) == [
        "added 2",
        "recounted",
        "chose South",
        "scrolled",
        "hovered Help",
        "double-clicked Crate",
        "right-clicked Shelf",
        "dragged Crate to Shelf",
        "pressed Ctrl+K",
        "exported",
        "saved Zoë Lovelace 11 Large True False",
        "teardown Large pass",
    ]
