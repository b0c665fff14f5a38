import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)


@pytest.mark.parametrize(
    ("number", "printed"),
    [(0, "chr20_slice:"), (1, "mature "), (2, "chr20_slice:"), (3, "((((....)))) -5.4 ")],
)
def test_python_examples_run(monkeypatch, capsys, number, printed):
    monkeypatch.chdir(ROOT)
    exec(EXAMPLES[number], {})
    assert capsys.readouterr().out.startswith(printed)
