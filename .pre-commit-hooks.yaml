# Both run on every commit: a deleted file breaks a hook too, and a hook's script can be anywhere.
- id: hookpack-verify
  name: hookpack verify
  description: Check that the installed packs, their lock and the settings agree.
  entry: hookpack verify --scope project
  language: python
  pass_filenames: false
  always_run: true
- id: hookpack-audit
  name: hookpack audit
  description: Fail on a high finding in what the repository would make Claude Code run.
  entry: hookpack audit --fail-on high
  language: python
  pass_filenames: false
  always_run: true
