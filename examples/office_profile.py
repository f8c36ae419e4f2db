"""A throwaway LibreOffice profile that shows no tip of the day and no banner."""

import shutil
import tempfile
from pathlib import Path

SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
  <prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product">
  <prop oor:name="ooSetupLastVersion"><value>99.0</value></prop></item>
</oor:items>"""


def setup() -> dict[str, str]:
    folder = Path(tempfile.mkdtemp())
    (folder / "user").mkdir()
    (folder / "user/registrymodifications.xcu").write_text(SETTINGS)
    return {"folder": str(folder), "profile": folder.as_uri()}


def teardown(data: dict[str, str]) -> None:
    # LibreOffice is still running, and may be writing there.
    shutil.rmtree(data["folder"], ignore_errors=True)
