"""One command for several checkouts, against a server that counts what is asked of it."""

from tests.teams.team import PACK


def checkouts(user, *names):
    for name in names:
        user.git("init", "--quiet", name)
    return [word for name in names for word in ("-C", name)]


def test_one_prompt_one_download_and_no_stop_at_a_failure(team, server, user):
    each = checkouts(user, "api", "broken", "web")
    user.write("broken/.claude/settings.json", "{not json")
    team.join(user, server.url)
    for command in (["install", f"acme/{PACK}"], ["upgrade"]):
        server.requests.clear()
        done = user.hookpack_tty(*each, *command, answers=["y"])
        assert done.stdout.count("[y/N]") == 1, done.stdout
        paths = [request.path for request in server.requests]
        assert (paths.count("/registry.json"), len(server.downloads())) == (1, 1)
        if command != ["upgrade"]:
            assert done.returncode == 1
            team.publish(team.pack, "1.1.0")
    user.hookpack("-C", "api", "-C", "web", "verify", "--require", f"{PACK}==1.1.0")
    assert (user.project / "broken/.claude/settings.json").read_text() == "{not json"


def test_an_unreachable_index_stops_only_what_needs_it(team, server, user):
    team.join(user, server.url)
    user.install(f"acme/{PACK}")
    server.stop()
    assert user.tool("Bash", command="terraform destroy").blocked
    user.hookpack("verify")
    assert PACK in user.hookpack("list").stdout
    cached = ["install", f"acme/{PACK}", "--scope=local", "--yes"]
    for command in (cached, ["upgrade", "--yes"], ["verify", "--refresh"]):
        assert user.hookpack(*command, check=False).returncode == 1
