import copy
import json
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.install.formats import Malformed
from deskhand.install.json_text import Json
from deskhand.install.toml_text import Toml

JSONC, TOML = Json(comments=True, trailing_commas=True), Toml()
words = st.lists(
    st.sampled_from(
        ["a", "é", "保", " ", '"', "'", "\\", "//", "/*", "*/", "#", ",}", "[", "=", "\n"]
    ),
    max_size=3,
).map("".join)
values = st.recursive(
    words | st.integers(0, 9) | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=5,
)
entries = st.fixed_dictionaries({"command": words, "args": st.lists(words, min_size=1, max_size=3)})


@st.composite
def json_files(draw):
    """Data, and one of the ways in which a person might have written it."""
    data = draw(st.dictionaries(words, values, max_size=3))
    if draw(st.booleans()):
        data["servers"] = draw(st.dictionaries(words, entries, max_size=3))
    chance, ending = draw(st.randoms(use_true_random=True)), draw(st.sampled_from(["\n", "\r\n"]))
    gaps = ["", " ", ending, f"{ending}\t", f' // note ", }}{ending}', " /* note // ] */ "]

    def gap():
        return chance.choice(gaps)

    def written(value):
        if not isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=chance.random() < 0.5)
        if isinstance(value, dict):
            brackets, parts = "{}", [f"{written(k)}:{gap()}{written(v)}" for k, v in value.items()]
        else:
            brackets, parts = "[]", list(map(written, value))
        comma = "," if parts and chance.random() < 0.3 else ""
        return (
            brackets[0] + ",".join(gap() + p + gap() for p in parts) + comma + gap() + brackets[1]
        )

    return data, ending + gap() + written(data) + gap()


def is_within(short, long):
    rest = iter(long)
    return all(character in rest for character in short)


@given(json_files(), entries)
def test_adding_to_json_only_inserts_and_dropping_undoes_it(file, entry):
    data, text = file
    assert JSONC.load(text) == data
    added = JSONC.put(text, ("servers", "deskhand"), entry)
    assert JSONC.load(added) == data | {"servers": data.get("servers", {}) | {"deskhand": entry}}
    assert is_within(text, added)
    assert not re.search(r"(?<!\r)\n" if "\r" in text else "\r", added)
    dropped = JSONC.drop(added, ("servers", "deskhand"))
    assert JSONC.load(dropped) == {"servers": {}} | data
    assert dropped.count("note") == text.count("note")


@given(json_files(), words, st.data())
def test_any_server_or_word_in_json_can_be_changed_or_dropped(file, word, choices):
    data, text = file
    for name, entry in data.get("servers", {}).items():
        index = choices.draw(st.integers(0, len(entry["args"])))
        expected = copy.deepcopy(data)
        expected["servers"][name]["args"][index : index + 1] = [word]
        changed = JSONC.put(text, ("servers", name, "args", index), word)
        assert (JSONC.load(changed), changed.count("note")) == (expected, text.count("note"))
        del expected["servers"][name]["args"][index]
        shorter = JSONC.drop(changed, ("servers", name, "args", index))
        assert (JSONC.load(shorter), shorter.count("note")) == (expected, text.count("note"))
        del expected["servers"][name]
        dropped = JSONC.drop(text, ("servers", name))
        assert (JSONC.load(dropped), is_within(dropped, text)) == (expected, True)


@given(st.dictionaries(words, entries, max_size=2), st.sampled_from([None, 2, 4, "\t"]), entries)
def test_plain_json_stays_plain_and_keeps_its_layout(servers, indent, entry):
    def written(servers):
        return json.dumps({"a": 1, "servers": servers}, indent=indent, ensure_ascii=False)

    added = Json().put(written(servers), ("servers", "deskhand"), entry)
    assert json.loads(added)["servers"] == servers | {"deskhand": entry}
    if indent or servers:
        assert added == written(servers | {"deskhand": entry})
    assert Json().drop(added, ("servers", "deskhand")) == written(servers)


@given(st.sampled_from([Json(), JSONC, TOML]), st.text("{}[]\",:=/*#\\'\n\r a1", max_size=12))
def test_any_text_is_either_refused_or_edited(editor, text):
    try:
        data = editor.load(text)
    except Malformed:
        return
    assert editor.load(editor.put(text, ("s", "d"), {"c": "x"})) == data | {"s": {"d": {"c": "x"}}}


@pytest.mark.parametrize("text", ["{,}", '{"a": [,]}', '{"a": 1,,}', "{} /* open", '{"a": NaN}'])
def test_lenient_json_is_still_json(text):
    with pytest.raises(Malformed):
        JSONC.load(text)


TOP = [
    "# note\n",
    'model = "a # b" # note\n',
    'prompt = """\n[servers.deskhand]\n\\""" = "\n""""\n',
    "path = 'C:\\'\n",
    "raw = '''\n]]'\n'''\n",
    'list = [ # note\n  ["]"],\n]\n',
]
TABLES = [
    '# note\n[servers.other]\ncommand = "x"\n',
    "[[hooks]]\na = 1\n",
    "\n[[hooks]] # note\na = 2\n",
    '[servers.deskhand-old.env]\n"=" = "1"\n',
    '  [ projects . "/a.b" ]\n  trust = true\n',
]
OURS = [
    (
        "",
        '[servers.deskhand]\ncommand = "old"\nargs = ["mcp"]\n',
        '[servers.deskhand.env]\nA = "1"\n',
    ),
    ("", "[servers.'deskhand']\ncommand='old'\nenv.A='1'\nargs=[\n  'mcp',\n]\n"),
    ("", '[servers]\ndeskhand = { command = "old", args = ["mcp"], env = { A = "1" } }\n'),
    ("", '[servers]\ndeskhand.command = "old"\ndeskhand.args = ["mcp"]\ndeskhand.env.A = "1"\n'),
    ('servers.deskhand = { args = ["mcp"], command = "old", env.A = "1" }\n',),
]


@st.composite
def toml_files(draw, ours=("",)):
    top = draw(st.lists(st.sampled_from(TOP), unique=True))
    tables = draw(st.lists(st.sampled_from(TABLES), unique=True))
    text = "".join([*top, ours[0], *draw(st.permutations([*tables, *ours[1:]]))])
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@given(toml_files(), entries)
def test_adding_to_toml_only_appends_and_dropping_undoes_it(text, entry):
    data, added = tomllib.loads(text), TOML.put(text, ("servers", "deskhand"), entry)
    data.setdefault("servers", {})["deskhand"] = entry
    assert (tomllib.loads(added), added.startswith(text)) == (data, True)
    assert TOML.drop(added, ("servers", "deskhand")) == text


@given(st.sampled_from(OURS).flatmap(toml_files), words)
def test_an_entry_in_toml_is_edited_however_it_is_written(text, word):
    data, keys = tomllib.loads(text), ("servers", "deskhand")
    changed = TOML.put(TOML.put(text, (*keys, "command"), word), (*keys, "args", 1), word)
    data["servers"]["deskhand"] = {"command": word, "args": ["mcp", word], "env": {"A": "1"}}
    assert tomllib.loads(changed) == data
    assert not re.search(r"(?<!\r)\n" if "\r" in text else "\r", changed)
    dropped = TOML.drop(text, keys)
    del data["servers"]["deskhand"]
    assert {"servers": {}} | tomllib.loads(dropped) == data
    assert is_within(dropped, text)
    assert dropped.count("note") == changed.count("note") == text.count("note")


@pytest.mark.parametrize("others", ["", ' a = { command = "x" } '])
def test_toml_servers_in_one_inline_table(others):
    text, keys = f"servers = {{{others}}} # note\n", ("servers", "deskhand")
    added = TOML.put(text, keys, {"args": ["mcp"]})
    before = tomllib.loads(text)["servers"]
    assert tomllib.loads(added)["servers"] == before | {"deskhand": {"args": ["mcp"]}}
    assert tomllib.loads(TOML.drop(added, keys))["servers"] == before
    assert added.endswith(" # note\n")
