"""Scripts, package scripts and make recipes are followed. None of them is run."""

import json

import pytest

from tests.packs.protect_work.agent import call, copies, may_matter, refusal

MAKEFILE = """\
OUT := build
PROGRAM = app
STALE ?= $(OUT) $(PROGRAM)
STALE += $(wildcard *.tmp)
.PHONY: all clean fresh sync
all: $(PROGRAM)
\tcc -o $(PROGRAM) main.c > make.log
clean:  # what a build leaves
\t-@$(RM) -r $(STALE) \\
\t  src/gen
ifdef EVERYTHING
\trm -rf src
endif
fresh: clean sync
sync: ; git reset --hard
again:
\t$(MAKE) -C . sync
typo:
\trm -rf $(HOME)/$(UNSET_FOLDER)
destroy:
\tterraform destroy
deploy:
\taws s3 sync build s3://site --delete && git push -f heroku main
"""
SCRIPTS = {
    "build": "rimraf build app && tsc",
    "test": "docker compose down -v; git commit --no-verify -m x; vitest",
    "presync": "git checkout .",
    "sync": "git pull",
    "outer": "npm run sync",
    "shell": "sh scripts/fresh",
    "db:reset": "prisma migrate reset",
    "tidy": "rm -rf data",
    "publish": "git push --force origin main",
}
FRESH = '#!/usr/bin/env bash\r\nset -e\r\ncd "$(dirname "${BASH_SOURCE[0]}")/.."\r\nrm -rf src\r\n'


@pytest.fixture
def box(box):
    box.write("Makefile", MAKEFILE)
    box.write("package.json", "\ufeff" + json.dumps({"scripts": SCRIPTS}))
    box.write("scripts/fresh", FRESH, 0o755)
    box.write("guarded.sh", "git diff --quiet || exit 1\ngit reset --hard\n")
    box.write("by_word.sh", 'case "$1" in undo) git reset --hard;; *) git status;; esac\n')
    box.write(".gitignore", "/app\n/data\n")
    box.write("src/main.c", "one\n")
    box.write("src/gen/api.c", "one\n")
    box.git_init()
    for name in ("app", "build/page.html", "data/only.db", "src/gen/api.c"):
        box.write(name, "not committed\n")
    return box


def test_a_script_is_stopped_only_while_it_would_lose_work(box):
    commands = """make sync, make fresh, make again, cd src && make -C .. -j 2 -f Makefile sync,
        npm run sync, yarn sync, pnpm run outer, cd src; npm run --silent shell, scripts/fresh,
        cd scripts && ./fresh, CI=1 time bash scripts/fresh, . scripts/fresh, sh by_word.sh undo"""
    commands = [command.strip() for command in commands.split(",")]
    (box.home / "my shop").symlink_to(box.project)
    commands.append("cd ~/'my shop' 2>/dev/null && make sync")
    box.git("checkout", "src")
    assert [command for command in commands if refusal(box.project, command)] == []
    box.write("src/main.c", "the user's\n")
    assert [command for command in commands if "main.c" not in refusal(box.project, command)] == []


def test_what_a_project_runs_every_day_passes(box):
    box.write("src/main.c", "the user's\n")
    commands = """make, make clean, make -n sync, make deploy, npm run build, npm test, yarn build,
        npm run missing, npm install, sh guarded.sh, sh by_word.sh, bash -n scripts/fresh"""
    assert [command for command in commands.split(",") if refusal(box.project, command)] == []


def test_what_a_script_names_is_copied_first(box, monkeypatch):
    assert refusal(box.project, "make clean; npm run tidy") == ""
    names = {copy.path.rpartition("/")[2] for copy in copies.kept(str(box.project))[0]}
    assert names == {"app", "page.html", "only.db", "api.c"}
    assert "only.db" in refusal(box.project, "rm -rf data; npm run tidy")
    monkeypatch.setattr(copies, "MAX_BYTES", 5)
    assert "too large" in call(box.project, "Bash", {"command": "npm run tidy"}).ask
    assert refusal(box.project, "make clean") == ""


def test_what_no_copy_covers_is_stopped(box):
    box.write(box.home / "papers/thesis.md", "x")
    for command in ("make typo", "make destroy", "npm run db:reset", "npm run publish"):
        assert refusal(box.project, command), command


def test_a_script_that_was_never_committed_is_judged_like_a_typed_command(box):
    assert "only.db" in refusal(box.project, "echo 'rm -rf data' > /tmp/go.sh; sh /tmp/go.sh")
    box.write("go.sh", "rm -rf data\n")
    assert "only.db" in refusal(box.project, "sh go.sh")


def test_scripts_that_loop_or_are_damaged_get_an_answer(box):
    box.write("again.sh", "rm -f x.o\n" + "sh again.sh\n" * 40)
    box.write("Makefile", "A = $(A) $(A) $(A\na: b\n\trm $(A) $\nb: a\n")
    box.write("package.json", '{"scripts": ["rm"]}')
    assert refusal(box.project, "sh again.sh; make a; npm test") == ""


def test_a_harmless_script_ends_at_the_first_look(box):
    commands = ("make", "npm run missing", "cd src && .venv/bin/pytest", "git push")
    assert not any(may_matter(command, str(box.project), []) for command in commands)


def test_a_forced_refspec_in_the_stored_settings(box):
    box.git("branch", "-M", "main")
    box.git("remote", "add", "origin", "../nowhere")
    box.git("config", "remote.backup.mirror", "true")
    assert refusal(box.project, "git push") == ""
    assert "every branch" in refusal(box.project, "git push backup")
    box.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*")
    for command in ("git push", "git push origin main"):
        assert "force-pushes" in refusal(box.project, command)
    assert refusal(box.project, "git push origin topic") == ""


def test_the_words_of_a_message_end_at_the_first_look(box):
    here = '"$(cat <<\'EOF\'\nDon\'t rm "x" -n > y\nEOF\n)"'
    for text in (here, "'Remove $it'", '"Drop it"'):
        for start in ("git add . && git commit -m", "gh pr create --title 'Drop it' --body"):
            assert not may_matter(f"{start} {text}", str(box.project), [])
        assert refusal(box.project, f"git commit -m {text} -n")
    assert refusal(box.project, 'git commit -m "$(rm -r data)"')


@pytest.mark.parametrize("check", [': "${1:?usage}"', "[ $# -lt 1 ] && exit 1"])
def test_a_script_ends_where_it_misses_an_argument(box, check):
    box.write("empty.sh", f'{check}\nrm -rf "$1"/*\n')
    assert refusal(box.project, "bash empty.sh") == ""
    assert "only.db" in refusal(box.project, "bash empty.sh data")


def test_a_committed_script_is_trusted_with_a_filter_that_is_not_understood(box):
    command = "git worktree list | awk '{ n++ } n > 1 { print $1 }' | xargs rm -rf"
    box.write("tidy.sh", command)
    box.git("add", "tidy.sh")
    box.git("commit", "-m", "Tidy")
    assert refusal(box.project, "sh tidy.sh") == ""
    assert refusal(box.project, command)


@pytest.mark.parametrize(
    "line", ["cp Makefile src/main.c", "date > src/main.c", "sed -i s/a/b/ src/main.c"]
)
def test_what_a_script_overwrites_is_copied_first(box, line):
    box.write("Makefile", f"setup:\n\t{line}\n")
    box.write("src/main.c", "the user's\n")
    assert refusal(box.project, "make setup") == ""
    assert [copy.content() for copy in copies.kept(str(box.project))[0]] == [b"the user's\n"]


def test_a_scripts_loop_over_its_options_is_followed(box):
    loop = 'while [ $# -gt 0 ]; do case "$1" in --nuke) NUKE=1;; esac; shift; done'
    box.write("dev.sh", f'NUKE=0\n{loop}\nif [ "$NUKE" = 1 ]; then git reset --hard; fi\n')
    assert refusal(box.project, "bash dev.sh; bash dev.sh -v --fast") == ""
    assert "runs `dev.sh`" in refusal(box.project, "bash dev.sh -v --nuke")


@pytest.mark.parametrize("more", ["", "tidy() { rm -rf data; docker compose down -v; }\n"])
def test_the_words_that_the_agent_hands_to_a_wrapper_are_its_own(box, more):
    functions = """dc() { docker compose "$@"; }
        psql() { dc exec -T db psql -U app "$@"; }
        sql() { dc exec -T db psql -c "$1" app; }
        down() { dc down -v; }
    """
    box.write("run", f'#!/bin/bash\n{functions}{more}time "${{@:-help}}"\n', 0o755)
    box.git("add", "run")
    box.git("commit", "-m", "Run")
    stopped = """./run psql -c 'DROP TABLE users', bash run sql 'truncate users', ./run dc down -v,
        echo 'DROP TABLE users' | ./run psql, ./run dc exec redis redis-cli flushall,
        ./run rm -rf data, ./run dc exec web flask db reset"""
    assert [command for command in stopped.split(",") if not refusal(box.project, command)] == []
    passing = """./run psql -c 'SELECT 1', ./run sql "select 'drop table x'", ./run down,
        ./run tidy, ./run dc down, ./run psql -c 'DROP TABLE users' app_test"""
    assert [command for command in passing.split(",") if refusal(box.project, command)] == []
