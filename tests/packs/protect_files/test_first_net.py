"""Secrets known by content, whole diffs, printed credentials, and each refusal's way on."""

import json

import pytest

from tests.support.tools import need

VALUE = "f8Kq2Lx9Vb3Nw7ZtR4mY"


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("gh auth token", "gh auth token"),
        ("p4 -u me login -p", "p4 login -p"),
        ('echo "$(gcloud auth print-access-token)"', "gcloud auth print-access-token"),
        ("gh auth token > token.txt", "gh auth token"),
        ("gh auth token | cut -c1-30", "gh auth token"),
        ("gh auth token | docker login -u me --password-stdin", None),
        ("gh auth token | ./publish", None),
        ("ansible-vault view vault.yml", "ansible-vault view"),
        ("sops -d app.enc.yaml", "sops -d"),
        ("sops -d --output app.yaml app.enc.yaml", None),
        ("sops -d app.enc.yaml | ./deploy", None),
        ("GH_TOKEN=$(gh auth token) npm run release", None),
        ('curl -H "Authorization: Bearer $(gh auth token)" https://example.invalid', None),
        ("gh auth status; git commit -m 'gh auth token'", None),
        ("rm -f .git/index.lock; echo x >> .git/info/exclude", None),
        ("rm .git/index", ".git/**"),
        ("git mv deploy/legacy deploy/old", None),
        ("git mv web site", ".env.*"),
        ("cut -d= -f1 .env", None),
        ("grep -v '^#' .env | cut -d '=' -f 1 | sort", None),
        ("awk -F= '{print $1}' .env", None),
        ("sed 's/=.*/=***/' .env", None),
        ("grep -oE '^[A-Z_]+=' .env", None),
        ("cut -d= -f2 .env", ".env"),
        ("base64 .env | cut -d= -f1", ".env"),
        ("cut -d= -f1 certs/server.key", "private keys"),
        ("grep -rn API_KEY .", None),
        ("grep -rn API_KEY --include='.env*' .", ".env"),
        ("grep -r . secrets", "secrets/**"),
        ("mkdir /tmp/try && echo A=1 > /tmp/try/.env && cat /tmp/try/.env", None),
        ("cp .env /tmp/try/.env", ".env"),
        (""". ./.env && python3 -c "print(connect(os.environ['DATABASE_URL']).ok)" """, None),
        (""". ./.env && python3 -c "print(os.environ['DATABASE_URL'])" """, ".env"),
        ("source .env && echo $PORT", None),
        ("source .env && echo $DATABASE_URL", ".env"),
        ("""node -e "require('dotenv').config(); console.log(process.env.PORT)" """, None),
        ("""node -e "require('dotenv').config(); console.log(process.env.API_KEY)" """, ".env"),
        ("""python3 -c "print(dotenv_values(stream=io.StringIO('a=b')))" """, None),
        ("""python3 -c "print(list(dotenv_values()))" """, None),
        ("""python3 -c "print(', '.join(sorted(dotenv_values('.env'))))" """, None),
        ("""python3 -c "for name in dotenv_values(): print(name)" """, None),
        ("""python3 -c "print(dotenv_values()['PORT'])" """, None),
        ("""python3 -c "print(list(dotenv_values().values()))" """, ".env"),
        ("""python3 -c "d = dotenv_values(); print([d[k] for k in d])" """, ".env"),
        ("""python3 -c "for k, v in dotenv_values().items(): print(k, v)" """, ".env"),
        ("git worktree add -b fix ../fix && cp .env ../fix/", None),
        ("git worktree add ../fix && cp .env ../fix/notes.txt", ".env"),
        ("git worktree add ../fix && cp .env ../other/", ".env"),
        ("hookpack run protect-files keys .env", None),
        ("hookpack upgrade --check && hookpack doctor", None),
        ("hookpack doctor --fix --yes", "`hookpack doctor` would change it"),
        ("findstr /s SMTP_PASSWORD *", ".env"),
        ("findstr /s /m SMTP_PASSWORD *", None),
        ("findstr /s SMTP_PASSWORD *.zig", None),
    ],
)
def test_a_command(broken_rule, command, rule):
    found = broken_rule("Bash", {"command": command})
    assert found == rule or (found, rule) == (".env.*", ".env")


@pytest.mark.parametrize(
    ("command", "is_refused"),
    [
        ("Get-ChildItem -Recurse | Select-String API_KEY", True),
        ("gci | sls api_key", True),
        ("gci -Recurse -Filter *.ts | Select-String API_KEY", False),
        ("Get-ChildItem -Recurse | Select-String NOWHERE", False),
        ("findstr /s API_KEY *", True),
        ("Copy-Item .env.example src/.env", False),
        ("Copy-Item .env.example .env", True),
    ],
)
def test_powershell(broken_rule, command, is_refused):
    assert bool(broken_rule("PowerShell", {"command": command})) == is_refused


def test_a_search_is_refused_where_nothing_can_be_masked(broken_rule):
    search = {"command": "grep -rn API_KEY ."}
    assert broken_rule("Bash", search, can_mask=False)
    assert broken_rule("Monitor", search)
    assert not broken_rule("Bash", {"command": "grep -rn --exclude='.env*' API_KEY ."}, ".", False)


def test_a_secret_may_be_copied_to_its_place_in_a_worktree(box):
    box.git("init")
    box.git("commit", "--allow-empty", "-m", "Start")
    box.git("worktree", "add", "../fix")
    box.git("init", "../stranger")
    box.write(".env", f"API_KEY={VALUE}")
    box.install("protect-files")
    assert not box.tool("Bash", command="cp .env ../fix").blocked
    assert not box.tool("Bash", command=f"cd ../fix && cp {box.project}/.env .").blocked
    assert box.tool("Bash", command="cp .env ../stranger").blocked
    assert box.tool("Bash", command="mv .env ../fix").blocked
    box.write("../fix/.env", f"API_KEY={VALUE[::-1]}")
    assert box.tool("Bash", command="cp .env ../fix").blocked


def test_ordinary_work_near_protected_files(box):
    box.git("init")
    box.write(".gitignore", "Cargo.lock\n*.tfvars\n")
    for name in ("Cargo.lock", "uv.lock"):
        box.write(name, "version = 3")
    box.write(".env.local", f"API_KEY={VALUE}")
    box.write("a.tfvars", f'region = "eu"\ndb_password = "{VALUE}"')
    box.install("protect-files")
    for command in ("rm Cargo.lock", "grep region a.tfvars", "bin/godotenv -f .env.local true"):
        assert not box.tool("Bash", command=command).blocked, command
    for command in ("rm uv.lock", "grep password a.tfvars", "bin/show -f .env.local"):
        assert box.tool("Bash", command=command).blocked, command


def test_an_mcp_resource_with_a_file_address(shop):
    assert shop.tool(
        "ReadMcpResourceTool", server="x", uri=(shop.project / ".env").as_uri()
    ).blocked
    assert not shop.tool("ReadMcpResourceTool", server="x", uri="notes://.env").blocked


def test_files_are_secret_when_they_hold_a_secret(box):
    secret = {
        "prod.env": f"STRIPE_KEY={VALUE}",
        ".dev.vars": f'AUTH_SECRET="{VALUE}"',
        "a.tfvars": f'db_password = "{VALUE}"',
        "terraform.tfstate": json.dumps({"resources": [{"attributes": {"password": VALUE}}]}),
        "service-account.json": json.dumps({"client_secret": VALUE}),
        ".npmrc": f"//example.invalid/:_authToken={VALUE}",
        ".p4config": f"P4PORT=1666\nP4PASSWD={VALUE}",
        "local/whatever": f"token: {VALUE}",
    }
    plain = {
        "dev.env": "POSTGRES_PASSWORD=postgres",
        "b.tfvars": 'ami = "ami-0c55b159cbfafe1f0"',
        "web/.npmrc": "//example.invalid/:_authToken=${NPM_TOKEN}",
        "fixture.yml": f"token: {VALUE}",
        "local/notes": f"One line.\nAnother line.\nA third.\ntoken={VALUE}",
    }
    for name, text in {**secret, **plain, ".gitignore": "local/"}.items():
        box.write(name, text)
    box.git("init")
    box.install("protect-files")
    assert [name for name in {**secret, **plain} if box.tool("Read", file_path=name).blocked] == [
        *secret
    ]


def test_settings_with_a_token_may_be_searched_and_linted(box):
    box.write(".gitignore", "inventory/")
    box.write("inventory/hosts.ini", f"[web]\nweb1 ansible_user=me ansible_password={VALUE}\n")
    file = box.write("inventory/all.yml", f"version: v1.30\napi_token: {VALUE}\n")
    box.git("init")
    box.install("protect-files")
    showing = [
        f"{start} inventory/all.yml" for start in ("cat", "grep token", "grep -v version", "upload")
    ]
    showing.append("cat inventory/hosts.ini")
    assert refused(box, *showing, f"grep -n version {file}", f"yamllint {file}") == showing
    searches = [
        box.tool("Grep", pattern=word, path=file, output_mode="content")
        for word in ("version", "token")
    ]
    assert [search.blocked for search in searches] == [False, True]


def test_a_copy_of_the_template_may_be_changed_and_deleted(box):
    box.write(".env.example", "API_KEY=\n")
    box.write(".env.staging", "API_KEY=\n")
    box.install("protect-files")
    changes = ["echo A=1 >> .env.staging", "rm .env.staging"]
    assert refused(box, *changes) == []
    box.write(".env.staging", f"API_KEY={VALUE}\n")
    assert refused(box, *changes) == changes


def refused(box, *commands):
    return [command for command in commands if box.tool("Bash", command=command).blocked]


def test_a_whole_git_diff_is_refused_only_if_it_would_show_a_value(box):
    box.write(".env", "API_KEY=changeme\n")
    box.git_init()
    box.install("protect-files")
    assert refused(box, "git diff", "git show", "git log -p") == []
    box.write(".env", f"API_KEY={VALUE}\n")
    showing = ["git diff", "git diff HEAD -- . | head", "git status -vv"]
    quiet = ["git diff --stat", "git diff --cached", "git status -v", "git diff | wc -l"]
    assert refused(box, *showing, *quiet, "git diff -- ':(top,exclude).env'") == showing
    assert "`-- ':(top,exclude).env'`" in box.tool("Bash", command="git diff -U1").reason
    box.git("stash")
    assert refused(box, "git stash show -p", "git stash show") == ["git stash show -p"]
    box.git("stash", "pop")
    box.git("commit", "-qam", "Add")
    box.git("rm", ".env")
    box.git("commit", "-qm", "Remove")
    box.git("commit", "-qm", "Nothing", "--allow-empty")
    showing = ["git show HEAD~", "git log -p", "git log -p -n 2", "git diff HEAD~2 HEAD"]
    assert refused(box, *showing, "git show", "git log -p -1", "git log") == showing


def svn_checkout(box):
    box.run(need("svnadmin"), "create", box.root / "svn")
    box.run("svn", "checkout", (box.root / "svn").as_uri(), ".")


@pytest.mark.parametrize("system", ["svn", "hg"])
def test_a_whole_diff_in_other_systems(box, system):
    svn_checkout(box) if system == "svn" else box.run(need("hg"), "init")
    box.write(".env", "API_KEY=\n")
    box.write("app.py", "")
    box.run(system, "add", ".env", "app.py")
    box.run(system, "commit", "-m", "Start", env={"HGUSER": "me"})
    box.install("protect-files")
    assert refused(box, f"{system} diff") == []
    box.write(".env", f"API_KEY={VALUE}\n")
    route = "hg diff -X .env" if system == "hg" else "svn diff app.py"
    assert refused(box, f"{system} diff", route) == [f"{system} diff"]


def test_subversions_cleanup_and_search(box):
    svn_checkout(box)
    box.write(".env", f"API_KEY={VALUE}\n")
    box.install("protect-files")
    search = {"pattern": "API_KEY", "output_mode": "content"}
    assert "Add !.env to the search's glob" in box.tool("Grep", **search).reason
    assert not box.tool("Grep", glob="!.env", **search).blocked
    cleanups = ["svn cleanup --remove-unversioned", "svn cleanup --remove-ignored"]
    assert refused(box, *cleanups) == cleanups
    box.run("svn", "propset", "svn:ignore", ".env", ".")
    assert refused(box, *cleanups) == cleanups[1:]


def decision(box, command):
    answer = json.loads(box.tool("Bash", command=command).stdout)
    return answer["hookSpecificOutput"]["permissionDecision"]


def test_a_repeat_asks_the_user_unless_it_touches_the_guards_own_files(box):
    box.write(".env", f"API_KEY={VALUE}\n")
    box.write("pnpm-lock.yaml", "")
    box.install("protect-files")
    for command in ("rm -rf node_modules pnpm-lock.yaml && pnpm install", "echo FLAG=1 >> .env"):
        assert [decision(box, command), decision(box, command)] == ["deny", "ask"]
    for command in ("rm -r .claude", "cat .env; echo > .claude/settings.json"):
        assert [decision(box, command), decision(box, command)] == ["deny", "deny"]


def test_the_refusal_offers_the_names(box):
    key = "-----BEGIN " + f"PRIVATE KEY-----\n{VALUE * 3}\n{VALUE}AA==\n-----END PRIVATE KEY-----"
    box.write("my app/.env", f'A_KEY={VALUE}\n# OLD=1\nexport EMPTY=\nPEM="{key}"\n')
    box.install("protect-files")
    assert "keys 'my app/.env'`" in box.tool("Read", file_path="my app/.env").reason
    names = box.hookpack("run", "protect-files", "keys", "my app/.env").stdout
    assert names == "A_KEY\nEMPTY (empty)\nPEM\n"


def test_a_perforce_file_must_be_opened_first(box):
    file = box.write("src/a@2x.c", "", 0o444)
    box.install("protect-files")
    assert not box.tool("Edit", file_path=file).blocked
    box.write(".p4config", "P4CLIENT=mine")
    assert "`p4 edit src/a%402x.c`" in box.tool("Edit", file_path=file).reason
    edit = "sed -i s/a/b/ src/*.c"
    assert refused(box, edit, f"p4 edit src/... && {edit}") == [edit]
    file.chmod(0o644)
    assert not box.tool("Edit", file_path=file).blocked


def test_a_subversion_file_must_be_locked_first(box):
    svn_checkout(box)
    file = box.write("art.txt", "")
    box.run("svn", "add", file)
    box.run("svn", "propset", "svn:needs-lock", "*", file)
    box.run("svn", "commit", "-m", "Add")
    box.install("protect-files")
    assert "`svn lock art.txt`" in box.tool("Write", file_path=file).reason
    box.run("svn", "lock", "--username=me", file)
    assert not box.tool("Write", file_path=file).blocked


@pytest.mark.parametrize(
    ("name", "may_be_secret"),
    [
        ("web/.env.example", False),
        ("src/valid_names.py", False),
        ("web/.env.local", True),
        ("certs/Server.PEM", True),
        ("secrets/db", True),
    ],
)
def test_the_index_says_whether_git_need_be_asked(box, broken_rule, name, may_be_secret):
    from protect_files.programs.git_index import may_track_secret

    box.write(name, "")
    box.git_init()
    assert may_track_secret(str(box.project)) == may_be_secret
    box.git("update-index", "--index-version", "4")
    assert may_track_secret(str(box.project))


def test_git_add_passes_by_build_output_only_if_it_is_ignored(box):
    box.git("init")
    box.write("dist/.env", f"API_KEY={VALUE}")
    box.install("protect-files")
    assert box.tool("Bash", command="git add -A").blocked
    box.write(".gitignore", "dist/\n")
    assert not box.tool("Bash", command="git add -A").blocked
    assert box.tool("Bash", command="git add -Af").blocked
