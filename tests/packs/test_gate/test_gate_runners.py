"""Which command a project's files lead to."""

import pytest
from test_gate.plan import plan
from test_gate.survey import survey

OPTIONS = {"command": "", "commands": {}}
PLATFORM = '{"test": {"runner": "Microsoft.Testing.Platform"}}'
DJANGO = {"manage.py": "import django", "requirements.txt": "django", "app/tests/test_a.py": ""}
CONFIGURED = {"CMakeLists.txt": "", "build/CMakeCache.txt": "", "build/CTestTestfile.cmake": ""}
JAVA = {"pom.xml": "", "build.gradle": ""}
GRADLE = "gradle test --console=plain --offline --continue"
CTEST = "cmake --build build && cd build && ctest -C Debug --output-on-failure"
CASES = [
    (DJANGO, "app/a.py", ["python3 manage.py test --noinput"]),
    ({**DJANGO, "pytest.ini": "", "poetry.lock": ""}, "a.py", ["poetry run python -m pytest -q"]),
    ({"uv.lock": "", "pytest.ini": ""}, "a.py", [".venv/bin/python -m pytest -q"]),
    ({"A.sln": "A.csproj"}, "a.cs", ["dotnet test ./A.sln --nologo"]),
    ({"A.sln": "A.csproj", "global.json": PLATFORM}, "a.cs", ["dotnet test --solution ./A.sln"]),
    ({"A.sln": "A.vcxproj", "Makefile": "test:\n"}, "a.cc", ["make -k test"]),
    ({"justfile": "test *args='':\n  x\n"}, "a", ["just test"]),
    ({"justfile": 'test a="b: c" +d="e": build\n  x\n'}, "a", ["just test"]),
    ({"justfile": "test name:\n  x\n"}, "a", []),
    ({"mix.exs": "", "deps/x/mix.exs": ""}, "lib/a.ex", ["mix test"]),
    ({"mix.exs": "", "package.json": '{"scripts": {"test": "x"}}'}, "a.ex", ["mix test"]),
    ({"Gemfile": "", ".rspec": ""}, "a.rb", ["bundle exec rspec"]),
    ({"Gemfile": "", "test/a.rb": "", "bin/rails": ""}, "a.rb", ["bin/rails test"]),
    (
        {"Gemfile": "", "test/a.rb": "", "Rakefile": "Rake::TestTask.new"},
        "a.rb",
        ["bundle exec rake test"],
    ),
    ({"Gemfile": "gem 'jekyll'", "Makefile": "test:\n"}, "a.c", ["make -k test"]),
    (
        {"package.json": '{"scripts": {"test": "x", "test:fast": "y"}}'},
        "a.js",
        ["npm run test:fast"],
    ),
    ({"tests.py": "class A(unittest.TestCase):"}, "app/a.py", ["python3 -m unittest tests"]),
    (JAVA, "src/A.java", ["mvn -B -o test"]),
    (JAVA, "build.gradle", [GRADLE]),
    ({**JAVA, ".gradle/a": ""}, "src/A.java", [GRADLE]),
    ({**JAVA, ".gradle/a": ""}, "pom.xml", ["mvn -B -o test"]),
    ({**CONFIGURED, "Makefile": "test:\n"}, "CMakeLists.txt", [CTEST]),
    ({"CMakeLists.txt": "", "android/build.gradle": ""}, "a.h", []),
    (
        {"api/build.gradle": "", "api/src/A.java": ""},
        "a.h",
        [GRADLE],
    ),
    (
        CONFIGURED,
        "src/a.cc",
        [CTEST],
    ),
]


@pytest.mark.parametrize(("files", "changed", "expected"), CASES)
def test_commands(box, files, changed, expected):
    for name, text in files.items():
        box.write(name, text)
    root = str(box.project)
    assert [job.command for job in plan(root, root, OPTIONS, [changed])] == expected


WORKSPACES = {
    "package.json": (
        '{"name": "@us/NAME", "scripts": {"test": "x"}, "dependencies": {"@us/NEEDS": "*"}}'
    ),
    "Cargo.toml": '[package]\nname = "NAME"\n[dependencies]\nNEEDS = { path = "../NEEDS" }\n',
    "pyproject.toml": '[project]\nname = "NAME"\ndependencies = ["NEEDS>=1"]\n[tool.pytest]\n',
    "go.mod": "module us/NAME\nrequire us/NEEDS v0.0.0\n",
}


@pytest.mark.parametrize("manifest", WORKSPACES)
def test_dependents_are_tested_and_others_are_not(box, manifest):
    for name, needs in {"core": "none", "api": "core", "web": "api", "cli": "none"}.items():
        text = WORKSPACES[manifest].replace("NAME", name).replace("NEEDS", needs)
        box.write(f"{name}/{manifest}", text)
    root = str(box.project)
    jobs = plan(root, root, OPTIONS, ["core/src/a"])
    assert [job.folder for job in jobs] == [f"{root}/{name}" for name in ("core", "api", "web")]


def test_a_dependent_does_not_bring_in_the_whole_workspace_or_a_browser(box):
    box.write("package.json", '{"scripts": {"test": "pnpm -r run test"}}')
    box.write("core/package.json", '{"name": "core", "scripts": {"test": "x"}}')
    box.write("app/package.json", '{"dependencies": {"core": "workspace:*"}}')
    e2e = '{"scripts": {"test": "playwright test"}, "dependencies": {"core": "*"}}'
    box.write("e2e/package.json", e2e)
    root = str(box.project)
    assert [job.folder for job in plan(root, root, OPTIONS, ["core/a.js"])] == [f"{root}/core"]


def test_commands_by_path(box):
    root, options = str(box.project), {"command": "rest", "commands": {"web/": "w", "*.sql": "s"}}
    assert [job.command for job in plan(root, root, options, ["web/a", "web/b.sql"])] == ["w", "s"]
    assert [job.command for job in plan(root, root, options, ["web/a", "b"])] == ["w", "rest"]


def test_a_fuzzing_crate_is_no_dependent_to_test(box):
    box.write("Cargo.toml", '[package]\nname = "a"\n')
    fuzz = '[package.metadata]\ncargo-fuzz = true\n[dependencies]\na = { path = ".." }\n'
    box.write("fuzz/Cargo.toml", f'[package]\nname = "a-fuzz"\n{fuzz}')
    root = str(box.project)
    assert [job.folder for job in plan(root, root, OPTIONS, ["src/lib.rs"])] == [root]


def test_install_says_that_the_runner_is_missing(box, monkeypatch):
    box.write("package.json", '{"scripts": {"test": "x"}}')
    box.write("bun.lock", "")
    monkeypatch.setenv("PATH", str(box.project))
    assert "`bun run test` (not on PATH)" in survey(str(box.project), OPTIONS).summary
    box.write("bun", "", 0o755)
    assert "`bun run test` before" in survey(str(box.project), OPTIONS).summary
