"""One class for each reason to refuse a bundle, so that callers need not read messages."""

from hookpack.errors import HookpackError


class BundleError(HookpackError):
    """These files cannot be used as a pack."""


class Unreadable(BundleError):
    """The operating system would not hand over a file or folder."""


class UnsafeName(BundleError):
    """A path leaves the folder, or is not the same path on every system."""


class NameCollision(BundleError):
    """Two paths would be one on some file system."""


class NotRegularFile(BundleError):
    """A link, device or pipe stands where a file should."""


class TooLarge(BundleError):
    """There are too many files, or too many bytes."""


class BadArchive(BundleError):
    """The zip is damaged, encrypted or not a zip."""


class Unsigned(BundleError):
    """The manifest or its signature is absent."""


class BadManifest(BundleError):
    """SHA256SUMS is not a list of hashes and names."""


class BadKey(BundleError):
    """The key is not a usable Ed25519 key."""


class WeakKey(BadKey):
    """Anyone can make signatures that this key accepts."""


class MalformedSignature(BundleError):
    """The signature is not in OpenSSH's format."""


class WrongNamespace(BundleError):
    """The signature was made for another purpose."""


class BadSignature(BundleError):
    """The signature was not made over these bytes."""


class ChangedFile(BundleError):
    """A file differs from the one that was signed."""


class MissingFile(BundleError):
    """A signed file is absent."""


class ExtraFile(BundleError):
    """A file is present that was not signed."""


class LineEndingDamage(BundleError):
    """Files differ from the signed ones in their line endings alone."""


class BadMetadata(BundleError):
    """plugin.json, hooks.json or pack.toml is absent or wrong."""


class CannotAssemble(BundleError):
    """The launcher and runtime cannot be added to this pack."""
