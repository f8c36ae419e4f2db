"""Becomes the form in Swing, which it compiles once for each desktop."""

import os
import subprocess
from pathlib import Path

classes = Path(os.environ["XDG_CACHE_HOME"], "swing-form")
if not (classes / "SwingForm.class").exists():
    subprocess.run(["javac", "-d", classes, Path(__file__).with_name("SwingForm.java")], check=True)
os.execvp("java", ["java", "-XX:TieredStopAtLevel=1", "-cp", str(classes), "SwingForm"])
