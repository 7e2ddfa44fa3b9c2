"""The one family of expected failures. The command line shows these as a sentence."""


class HookpackError(Exception):
    """A refusal or a failed check. The message names the cause and what to do next."""
