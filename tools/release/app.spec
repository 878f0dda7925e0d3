# PyInstaller's recipe for the app. `python -m tools.release.app` runs it where the wheel is installed.
import sys
import sysconfig
from importlib.metadata import files, version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

PACKAGES = ("companion", "vision", "calibration")
# These choose a module by name, at run time.
WHOLE = (*PACKAGES, "uvicorn", "wakepy")

PYTHON_LICENCES = (Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
LICENCES = {
    "cpython": next(file for file in PYTHON_LICENCES if file.exists()),
    "pyinstaller": next(file.locate() for file in files("pyinstaller") if file.name == "COPYING.txt"),
}

analysis = Analysis(
    [str(Path(SPECPATH) / "app_start.py")],
    hiddenimports=[module for package in WHOLE for module in collect_submodules(package)],
    datas=[
        *(file for package in PACKAGES for file in collect_data_files(package)),
        *collect_data_files("reportlab", includes=["fonts/Vera*", "fonts/bitstream-vera-license.txt"]),
        *copy_metadata("table-companion", recursive=True),  # the version, and every package's licence
        *((str(file), f"licences/{name}") for name, file in LICENCES.items()),
    ],
    excludes=["tkinter"],
    module_collection_mode={"companion.games": "pyz+py"},  # a game has a part if its folder has that file
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    name="companion",
    exclude_binaries=True,
    upx=False,
    console=sys.platform != "darwin",
)
folder = COLLECT(program, analysis.binaries, analysis.datas, name="Table Companion", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Table Companion.app",
        bundle_identifier="table-companion",
        version=version("table-companion"),
        info_plist={
            "LSUIElement": True,  # it has no window of its own, so an icon in the Dock would seem to hang
            "NSCameraUsageDescription": "The camera reads the cards on the table.",
            "NSLocalNetworkUsageDescription": "Phones and a TV at the table show the game.",
        },
    )
