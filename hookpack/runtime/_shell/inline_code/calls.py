"""What else the guards take a call in a one-liner to do. Names are spelled as in `library`."""

from __future__ import annotations

from hookpack.runtime._shell import library

# With no types to go by, these common names count too. They matter only when given a file's name.
EFFECTS = library.FILE_USES | library.by_name(
    {
        "read": "read readlines foreach file loadfile",
        "write": "truncate tocsv tojson save savefig setkey unsetkey file.write io.write",
        "delete": ".remove file.delete",
    }
)
SHELLS = frozenset([*library.PROCESS_USES, "sp.run", ".run"])
OPENERS = frozenset("open fopen sysopen zipfile file.new".split())
LOADERS = frozenset(
    """loaddotenv loadenvfile dotenv.config dotenv.load dotenv.overload readenv""".split()
)
PRINTERS = frozenset(
    """print pprint printf println puts p pp say echo log info warn error dir table write vardump
    printr die""".split()
)
ENCODERS = frozenset("b64encode btoa entries values inspect jsonencode pformat".split())
# These give back the path they were given.
PATHS = frozenset(
    """path purepath posixpath pathname pathname.new join joinpath resolve abspath realpath
    normpath normalize expanduser expandpath absolute str string fspath catfile asposix tos
    tostring glob iglob sorted list url""".split()
)
PLACES = library.PLACES | {"dirname": "."}
# These take names or text without opening anything.
HARMLESS = PRINTERS | frozenset(
    """exists exist fileexists isfile isdir islink isreadable iswritable access stat lstat size
    getsize filesize getmtime filemtime mtime chmod chown utime touch basename dirname splitext
    extname relpath relative relativeto readlink listdir scandir readdir iterdir walk rglob mkdir
    makedirs mkdirp replace replaceall strreplace sub subn gsub split rsplit strip rstrip lstrip
    startswith endswith startwith endwith includes include contains has indexof index find rfind
    count match matchall fullmatch search findall finditer test compile regexp escape fnmatch
    strpos strcontains pregmatch pregreplace inarray array append extend insert push unshift add
    remove discard delete pop get set setdefault update dict tuple frozenset len length repr format
    sprintf dumps dump stringify loads parse encode jsonencode writelines exit debug warning
    addargument ignorepatterns finddotenv removeprefix removesuffix partition enumerate zip concat
    expect tobe toequal tocontain equal filter map any all defined""".split()
)
KEYWORDS = frozenset(
    """if elif elsif else unless while until for foreach in of not and or is return assert await
    my our const let var with as do end then new import from case when switch yield
    lambda""".split()
)
