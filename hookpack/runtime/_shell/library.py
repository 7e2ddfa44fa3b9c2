"""What the library functions of scripting languages do with files and programs.

The tables are for both the guard and the audit. Names are in lower case, without underscores or a
final "sync", so that one entry serves several languages. A name with a dot counts only on that
module.
"""

from __future__ import annotations


def by_name(rows: dict[str, str]) -> dict[str, list[str]]:
    return {name: uses.split() for uses, names in rows.items() for name in names.split()}


# One use for each argument; "-" for one that is no file.
FILE_USES = by_name(
    {
        "read": """readfile readtext readbytes readtextfile binread slurp filegetcontents
            createreadstream readjson readcsv bun.file""",
        "write": """writefile writetext writebytes writetextfile appendfile binwrite spew
            fileputcontents createwritestream outputfile writejson outputjson bun.write""",
        "delete": """unlink rm rmf rmr rmrf rmtree removetree removeentry rimraf emptydir
            os.remove fs.remove deno.remove fse.remove fileutils.remove""",
        "delete write": "rename renames move mv os.replace",
        "read write": "copy copy2 copyfile",
        "read-tree write": "copytree cp cpr copyentry dircopy",
        "- write": "urlretrieve symlink",
        "- - read-tree": "makearchive",
    }
)
# The command is "text" for a shell, a "list" or a program and then a list, or the "words" from
# there on. A "-" is an argument before it.
PROCESS_USES = by_name(
    {
        "text": """system popen exec shellexec passthru procopen getoutput getstatusoutput capture2
            capture2e capture3 popen3 createsubprocessshell execacommand""",
        "list": """execfile execa spawn checkoutput checkcall subprocess.run subprocess.call
            subprocess.popen""",
        "words": "createsubprocessexec",
        "- words": "execl execle execlp execlpe execv execve execvp execvpe",
        "- - words": "spawnl spawnle spawnlp spawnlpe spawnv spawnve spawnvp spawnvpe",
    }
)
# Functions that give a folder.
PLACES = {"home": "~", "homedir": "~", "cwd": ".", "getcwd": ".", "pwd": "."}


def plain_name(name: str) -> str:
    return name.lower().replace("_", "").lstrip("$").removesuffix("sync")


def file_uses(module: str, function: str) -> list[str]:
    return _uses(FILE_USES, module, function)


def process_uses(module: str, function: str) -> list[str]:
    return _uses(PROCESS_USES, module, function)


def _uses(table: dict[str, list[str]], module: str, function: str) -> list[str]:
    name = plain_name(function)
    return table.get(f"{module.lower()}.{name}") or table.get(name, [])
