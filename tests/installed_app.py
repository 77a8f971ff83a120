"""Run by CI on an installed wheel: every page must draw, away from the checkout."""

import os
import sys
import tempfile
from pathlib import Path

import lafita.core
from streamlit.testing.v1 import AppTest

root = Path(lafita.core.__file__).parents[1]
assert root != Path(__file__).resolve().parents[1], "this is the checkout"
with tempfile.TemporaryDirectory() as elsewhere:
    os.chdir(elsewhere)
    os.environ["LAFITA_HOME"] = elsewhere
    sys.path.insert(0, str(root))
    app = AppTest.from_file(str(root / "app.py"), default_timeout=300)
    for page in ("app.py", *(f"pages/{path.name}" for path in sorted(root.glob("pages/*.py")))):
        app.switch_page(page).run()
        assert not app.exception, (page, app.exception)
        assert not app.error, (page, app.error[0].value)
        assert app.markdown, page
