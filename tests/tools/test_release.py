import ast
import os
import platform
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from contextlib import nullcontext
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from tools.release import app_start, launch, wheels
from tools.release.try_install import lower_bounds

ROOT = launch.ROOT
SHIPPED = ("companion", "vision", "calibration")


@pytest.fixture
def installs(monkeypatch):
    """Stands in for pip, which would need the network, and notes what it was asked to install."""
    asked = []

    def succeeds(*command, quietly=False):
        if "venv" in command:
            python = launch.python_in(command[-1])
            python.parent.mkdir(parents=True, exist_ok=True)
            python.touch()
        return Path(command[0]).exists()

    def install(python, requirement, log):
        asked.append(requirement)
        return True

    monkeypatch.setattr(launch, "succeeds", succeeds)
    monkeypatch.setattr(launch, "install", install)
    return asked


def test_packages_are_installed_once_and_again_when_the_requirements_or_the_folder_change(tmp_path, installs):
    root = tmp_path / "table"
    root.mkdir()
    (root / "pyproject.toml").write_text("one")
    for for_tests in (False, False, True, True, False):
        launch.prepare(root, for_tests=for_tests)
    assert installs == [str(root), f"{root}[test]"]
    (root / "pyproject.toml").write_text("two")
    launch.prepare(root, for_tests=False)
    launch.prepare(root.rename(tmp_path / "moved"), for_tests=False)
    assert installs[2:] == [str(root), str(tmp_path / "moved")]


def project_with_pip(root, status):
    """Its environment has a pip that says a few lines, takes a moment, and ends with that status."""
    (root / "pyproject.toml").touch()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root / ".venv"], check=True)
    pip = next((root / ".venv").rglob("site-packages")) / "pip"
    pip.mkdir()
    (pip / "__init__.py").touch()
    (pip / "__main__.py").write_text(
        f"import time; print('Collecting numpy>=1'); time.sleep(1.5); print('the last word'); exit({status})"
    )


@pytest.mark.parametrize("terminal", [True, False])
def test_an_install_is_one_line_and_pips_output_is_in_the_log(tmp_path, capfd, monkeypatch, terminal):
    project_with_pip(tmp_path, status=0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    launch.prepare(tmp_path, for_tests=False)
    shown = capfd.readouterr()
    assert (shown.out, shown.err.count("\n")) == ("", 1)
    assert ("fetching numpy (" in shown.err) == terminal
    assert "the last word" not in shown.err
    assert "the last word" in (tmp_path / ".venv" / "install.log").read_text()


def test_a_failed_install_shows_pips_last_lines_and_is_tried_again(tmp_path, capfd):
    project_with_pip(tmp_path, status=1)
    for _ in range(2):
        with pytest.raises(SystemExit, match=r"install\.log has the rest"):
            launch.prepare(tmp_path, for_tests=False)
        assert "the last word" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("machine", "macos", "glibc", "needed"),
    [
        ("arm64", "13.6.1", "", "macOS 14"),
        ("arm64", "14.0", "", None),
        ("x86_64", "12.7", "", "macOS 13"),
        ("x86_64", "10.15.7", "", "macOS 13"),
        ("x86_64", "13.0", "", None),
        ("x86_64", "10.16", "", None),
        ("x86_64", "", "2.27", "2.28"),
        ("aarch64", "", "2.28", None),
        ("AMD64", "", "", None),
    ],
)
def test_a_system_that_is_too_old_is_told_before_pip_runs(
    tmp_path, installs, monkeypatch, machine, macos, glibc, needed
):
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "mac_ver", lambda: (macos, ("", "", ""), machine))
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc" if glibc else "", glibc))
    (tmp_path / "pyproject.toml").touch()
    with pytest.raises(SystemExit, match=f"too old.* needs {needed} or later") if needed else nullcontext():
        launch.prepare(tmp_path, for_tests=False)
    assert installs == ([] if needed else [str(tmp_path)])


def test_programs_that_the_app_starts_get_the_users_own_library_path():
    for given, restored in (({"LD_LIBRARY_PATH_ORIG": "/opt"}, {"LD_LIBRARY_PATH": "/opt"}), ({}, {})):
        environment = given | {"LD_LIBRARY_PATH": "/app"}
        app_start.restore_library_path(environment)
        assert environment == restored


def test_without_a_fit_python_the_launcher_says_what_to_install(tmp_path):
    if os.name == "nt":
        command = [os.environ["COMSPEC"], "/c", ROOT / "run.bat"]
    else:
        (tmp_path / "python3").write_text("#!/bin/sh\nexit 1\n")
        (tmp_path / "python3").chmod(0o755)
        for tool in ("cat", "dirname"):
            (tmp_path / tool).symlink_to(shutil.which(tool))
        command = [ROOT / "run"]
    environment = os.environ | {"PATH": str(tmp_path)}
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 1
    assert "needs Python 3.11 or later" in done.stdout + done.stderr


@pytest.mark.parametrize(("ci", "status", "outcome"), [("", 0, "1 skipped"), ("true", 1, "1 error")])
def test_a_missing_program_is_named_with_its_tests_and_fails_in_ci(tmp_path, ci, status, outcome):
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)
    (tmp_path / "test_it.py").write_text("import pytest\n@pytest.mark.needs('no-such-program')\ndef test_it(): pass\n")
    environment = os.environ | {"CI": ci, "PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == status
    assert all(part in done.stdout for part in (outcome, "no-such-program is not installed", "test_it.py::test_it"))


def test_every_dependency_has_a_lower_bound_and_a_notice():
    notices = (ROOT / "NOTICES.md").read_text(encoding="utf-8").lower()
    for requirement in lower_bounds():
        name, bounded, _ = requirement.partition(";")[0].partition("==")
        assert bounded, requirement
        assert name in notices


def imported_in(folders):
    sources = (file.read_text(encoding="utf-8") for folder in folders for file in (ROOT / folder).rglob("*.py"))
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("folders", [SHIPPED, ("tools", "tests")])
def test_every_imported_package_is_declared(folders):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [] if folders == SHIPPED else project["optional-dependencies"].values()
    declared = {re.match(r"[\w-]+", line)[0] for lines in (project["dependencies"], *extras) for line in lines}
    providers = {**packages_distributions(), "Foundation": ["pyobjc-framework-cocoa"]}
    foreign = set(imported_in(folders)) - {*sys.stdlib_module_names, *SHIPPED, *folders}
    for module in foreign:
        assert declared & {name.lower().replace("_", "-") for name in providers.get(module, [module])}, module
    assert "numpy" in foreign


def test_the_wheel_check_names_what_one_kind_of_computer_lacks(tmp_path):
    """Against a folder of wheels. Macs alone need `lens`, which is built for Apple silicon only."""
    tag = "py3-none-macosx_11_0_arm64"
    with zipfile.ZipFile(tmp_path / f"lens-1.0-{tag}.whl", "w") as wheel:
        wheel.writestr("lens-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: lens\nVersion: 1.0\n")
        wheel.writestr("lens-1.0.dist-info/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")
    project = tmp_path / "pyproject.toml"
    project.write_text("""[project]\nname = "t"\nversion = "1"\ndependencies = ["lens; sys_platform == 'darwin'"]""")
    offline = ("--no-index", "--no-cache", "--find-links", str(tmp_path))
    faults = {name: wheels.fault(project, platform, "3.12", *offline) for name, platform in wheels.COMPUTERS.items()}
    assert [name for name, cause in faults.items() if cause] == ["Mac with Intel"]
    assert "lens" in faults["Mac with Intel"]
