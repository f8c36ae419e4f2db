import plistlib
import sys

import pytest

from deskhand.errors import AppNotFound
from deskhand.headless.installed import bundle_of, find_installed
from deskhand.headless.programs import accessible_command


@pytest.fixture
def mac(tmp_path, monkeypatch):
    def bundle(name, data=None, **facts):
        (contents := tmp_path / f"Applications/{name}.app/Contents").mkdir(parents=True)
        (contents / "Info.plist").write_bytes(
            data or plistlib.dumps(facts, fmt=plistlib.FMT_BINARY)
        )

    bundle("Tools/Note Pad", CFBundleExecutable="pad", CFBundleIdentifier="org.example.Notes")
    bundle("Uninstall Pad", CFBundleExecutable="un", CFBundleIdentifier="org.example.un")
    bundle("Agent", CFBundleExecutable="a", CFBundleIdentifier="a", LSBackgroundOnly=True)
    bundle("Broken", b"<?xml version='1.0'?><plist><dict>")
    bundle("Empty", CFBundleName="Empty")
    monkeypatch.setattr(sys, "platform", "darwin")
    return {"HOME": str(tmp_path)}


@pytest.mark.parametrize("query", ["note pad", "org.example.Notes", "notes", "Pad"])
def test_a_bundle_is_found_by_its_name_or_its_id_and_started_by_the_system(mac, query):
    command = find_installed(query, mac).command("/a.txt")
    assert command == ["/usr/bin/open", "-g", "-b", "org.example.Notes", "/a.txt"]
    assert bundle_of(command) == "org.example.Notes"


def test_a_packaged_app_is_started_by_its_id_and_guarded_by_its_name():
    command = ["shell:AppsFolder\\Maker.Pad_8wekyb3d8bbwe!App", "a.txt"]
    assert bundle_of(command) == "Maker.Pad"
    started = accessible_command(command, {}, private=False)
    assert started[-3:] == ["deskhand.win32.packaged", "Maker.Pad_8wekyb3d8bbwe!App", "a.txt"]


@pytest.mark.parametrize("query", ["Uninstall Pad", "Agent", "Broken", "Empty"])
def test_helpers_and_damaged_bundles_are_not_offered(mac, query):
    with pytest.raises(AppNotFound, match="No installed app"):
        find_installed(query, mac)
