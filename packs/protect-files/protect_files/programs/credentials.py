"""Commands whose job is to print a credential. They may hand it to a program, not to the agent."""

from __future__ import annotations

from hookpack.runtime.shell.model import Call
from protect_files.policy import CREDENTIAL, Finding

# The words that a command has, in this order. `a|b` is either.
_COMMANDS = """
ansible-vault view
aws configure export-credentials
aws configure get aws_secret_access_key|aws_session_token
aws ecr|ecr-public get-login-password|get-authorization-token
aws codeartifact get-authorization-token
aws eks get-token
aws sts get-session-token|assume-role|get-federation-token
aws secretsmanager get-secret-value
az account get-access-token
gcloud auth print-access-token|print-identity-token|print-refresh-token
gcloud secrets versions access
gh auth token|git-credential
gh auth status -t|--show-token
gh config get oauth_token
git credential fill
git credential-store|credential-cache|credential-osxkeychain|credential-manager get
glab auth status -t|--show-token
heroku auth:token
kubectl create token
oc whoami -t|--show-token
op read
p4 login -p|-ap|-pa
pass show
secret-tool lookup
security find-generic-password|find-internet-password -w|-g
sops -d|--decrypt|decrypt
svn auth --show-passwords
vault print token
"""
_SOPS_OUTPUTS = frozenset(("--output", "-i", "--in-place"))


def printed_credential(call: Call) -> Finding | None:
    writes_a_file = call.program == "sops" and not _SOPS_OUTPUTS.isdisjoint(call.argv)
    if writes_a_file or call.argv[-1] in ("-h", "--help"):
        return None
    for line in _COMMANDS.splitlines():
        if line.startswith(call.program + " "):
            given = iter(call.argv[1:])
            wanted = [choices.split("|") for choices in line.split()[1:]]
            words = [next((word for word in given if word in choices), "") for choices in wanted]
            # Text such as a commit message is one word, and so never matches.
            if all(words):
                return Finding("", CREDENTIAL, " ".join([call.program, *words]))
    return None
