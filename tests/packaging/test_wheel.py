"""The wheel, away from the checkout."""

import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]
READ_THE_DATA = """
from pathlib import Path
from granited.hotkeys import snippets
from granited.setup import files

print(files.DATA, *files.render(Path("/opt/granited")).values(), files.default_config(), sep="\\n")
print(*(file.read_text() for file in sorted(snippets.FOLDER.iterdir())))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files_under(folder):
    files = (file for file in folder.rglob("*") if "__pycache__" not in file.parts)
    return {str(file.relative_to(folder)) for file in files if file.is_file()}


@pytest.mark.parametrize("source", ["granited", "plugins/granited_plugins"])
def test_it_holds_every_file_of_a_package(site, source):
    package = ROOT / source
    assert "py.typed" in files_under(package)
    assert files_under(package) - files_under(site / package.name) == set()


def test_setup_finds_its_units_config_and_bindings_in_it(session, site):
    def read(folder):
        command = (sys.executable, "-P", "-c", READ_THE_DATA)
        output = session.run(*command, env={"PYTHONPATH": str(folder)}, check=True).stdout
        return output.split("\n", 1)

    (packaged_in, packaged), (original_in, original) = read(site), read(ROOT)
    assert (packaged_in, original_in) == (str(site / "granited/data"), str(ROOT))
    assert packaged == original
