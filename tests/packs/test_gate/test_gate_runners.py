"""Which command a project's files lead to."""

import pytest

from tests.support.environment import ROOT

CONFIGURED = {"CMakeLists.txt": "", "build/CMakeCache.txt": "", "build/CTestTestfile.cmake": ""}
CASES = [
    ({"mix.exs": "", "deps/x/mix.exs": ""}, "lib/a.ex", ["mix test"]),
    ({"mix.exs": "", "package.json": '{"scripts": {"test": "x"}}'}, "a.ex", ["mix test"]),
    ({"Gemfile": "", ".rspec": ""}, "a.rb", ["bundle exec rspec"]),
    ({"Gemfile": "", "test/a.rb": "", "bin/rails": ""}, "a.rb", ["bin/rails test"]),
    (
        {"Gemfile": "", "test/a.rb": "", "Rakefile": "Rake::TestTask.new"},
        "a.rb",
        ["bundle exec rake test"],
    ),
    ({"Gemfile": "gem 'jekyll'", "Makefile": "test:\n"}, "a.c", ["make test"]),
    (
        {"package.json": '{"scripts": {"test": "x", "test:fast": "y"}}'},
        "a.js",
        ["npm run test:fast"],
    ),
    ({"CMakeLists.txt": "", "android/build.gradle": ""}, "a.h", []),
    ({"api/build.gradle": "", "api/src/A.java": ""}, "a.h", ["gradle test --console=plain"]),
    (
        CONFIGURED,
        "src/a.cc",
        ["cmake --build build && cd build && ctest -C Debug --output-on-failure"],
    ),
]


@pytest.mark.parametrize(("files", "changed", "expected"), CASES)
def test_commands(box, monkeypatch, files, changed, expected):
    monkeypatch.syspath_prepend(ROOT / "packs/test-gate")
    from test_gate.plan import plan

    for name, text in files.items():
        box.write(name, text)
    root = str(box.project)
    assert [job.command for job in plan(root, root, "", [changed])] == expected
