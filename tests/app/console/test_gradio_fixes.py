from fnmatch import fnmatch

from ecoagent.app.console.gradio_fixes import FIXES, mended_scripts


def test_each_fix_finds_its_place_in_one_script():
    names = list(mended_scripts())
    assert [sum(fnmatch(name, files) for name in names) for files, *_ in FIXES] == [1] * len(FIXES)
