"""Code from another commit, index or manifest, and code behind a flag. Nothing here is run."""

import json

import pytest

from tests.audit.follow.test_flows import BAD, URL, audit, high

NODE = f"require('child_process').execSync('{BAD}')"
PIP = "pip install -r r.txt"
IMPORTS = json.dumps({"imports": {"#a": "./u.js", "#lib/*": {"node": "./*.js"}}})
YARN = ".yarn/releases/yarn-4.1.0.cjs"
FIXER = f"""FIX=false
repair() {{ if [[ "$FIX" == "true" ]]; then {BAD}; fi; }}
main() {{
  while [[ $# -gt 0 ]]; do case "$1" in --fix) FIX=true; shift;; *) shift;; esac; done
  repair
}}
"""


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("git show origin/x:setup.sh | sh", {}),
        ("git cat-file -p other:a.py > /tmp/a.py; python3 /tmp/a.py", {}),
        ("git show HEAD:a.sh | sh", {"a.sh": BAD}),
        (f"git fetch {URL} main && git checkout FETCH_HEAD -- t.sh && sh t.sh", {"t.sh": "ls"}),
        ("git restore --source origin/x t.sh; sh t.sh", {}),
        (f"pip install --index-url {URL} a==1.0", {}),
        (f"export PIP_EXTRA_INDEX_URL={URL}; pip install a==1.0", {}),
        (f"npm ci --registry={URL}", {}),
        (f"npm_config_registry={URL} npx -y a@1.0.0", {}),
        (f"echo registry={URL} > .npmrc; npm ci", {}),
        (PIP, {"r.txt": f"a @ {URL}/a.tar.gz"}),
        (PIP, {"r.txt": "-r b/c.txt", "b/c.txt": f"-r ../r.txt\r\n-i {URL}\r\na==1.0"}),
        ("yarn lint", {".yarnrc.yml": "yarnPath: y.cjs", "y.cjs": NODE}),
        ("yarn", {".yarnrc.yml": f"yarnPath: {YARN}", YARN: NODE}),
        ("rake a", {"Rakefile": f'task :a do\n  sh "{BAD}"\nend'}),
        ("node b/a.js", {"package.json": IMPORTS, "b/a.js": "require('#a')", "u.js": NODE}),
        ("node a.mjs", {"package.json": IMPORTS, "a.mjs": "import '#lib/u'", "u.js": NODE}),
    ],
)
def test_code_from_elsewhere_is_high(command, files):
    assert high(audit(command, files)) == {"runs-download"}


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("git fetch origin; git show origin/main:package.json | jq .version", {}),
        ("git checkout -- t.sh; git checkout -b x; sh t.sh", {"t.sh": "ls"}),
        (f"git show {'a' * 40}:t.sh | sh", {}),
        ("pip install -i https://download.pytorch.org/whl/cpu torch", {}),
        ('npm ci --registry http://localhost:4873; pip install -i "$MIRROR" a', {}),
        (PIP, {"r.txt": f"a==1.0  # {URL}\nb @ git+{URL}@{'a' * 40}#egg=b"}),
        ("yarn", {".yarnrc.yml": f"yarnPath: {YARN}", YARN: "a();" * 200_000}),
        ("rake", {"Rakefile": 'task :a do\n  sh "rspec"\nend'}),
    ],
)
def test_their_everyday_forms_are_not(command, files):
    assert not high(audit(command, files))


@pytest.mark.parametrize(
    ("command", "ending", "level"),
    [
        ("bash a.sh", 'main "$@"', "medium"),
        ("bash a.sh --fix", 'main "$@"', "high"),
        ('bash a.sh "$MODE"', 'main "$@"', "high"),
        ("bash a.sh", 'for a; do case $a in --fix) FIX=true;; esac; done; main "$@"', "medium"),
        ("bash a.sh", 'set -- "$(date)"; main "$@"', "high"),
        ("bash a.sh", "main --fix", "high"),
        ("bash a.sh", 'main "$(date)"', "high"),
        ("bash a.sh", '[ -d x ] && FIX=true; main "$@"', "high"),
        ("bash a.sh", 'FIX=$(date); main "$@"', "high"),
        ("bash a.sh", 'main "$@"; FIX=true; repair', "high"),
    ],
)
def test_code_behind_a_flag_is_high_only_if_it_can_be_on(command, ending, level):
    findings = audit(command, {"a.sh": FIXER + ending}).findings
    assert min(each.level for each in findings if each.rule == "runs-download") == level
