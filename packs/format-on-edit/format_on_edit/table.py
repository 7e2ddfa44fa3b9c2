"""The built-in formatters. Between equally good signs, the earlier row wins.

Layout only: a command that removes imports or applies lint fixes does not belong here.
"""

from __future__ import annotations

from format_on_edit.formatter import Formatter

SCRIPTS = ".js .jsx .mjs .cjs .ts .tsx .mts .cts"
_DATA = ".json .jsonc .css .graphql .gql"
_DOCUMENTS = ".json5 .scss .less .html .vue .md .markdown .mdx .yaml .yml .hbs"
_TERRAFORM = ".tf .tfvars"

# fmt: off
FORMATTERS = [
    Formatter(
        "ruff", "ruff format --no-cache --force-exclude --stdin-filename {path} -",
        ".py .pyi .ipynb",
        sections=[("pyproject.toml", "[tool.ruff.format]"), ("ruff.toml", "[format]"),
                  (".ruff.toml", "[format]")],
        hooks="ruff-format", mentions=["ruff format"],
        hints=[("pyproject.toml", "[tool.ruff]"), ("ruff.toml", ""), (".ruff.toml", "")],
        ignore_files=".gitignore .ignore",
        layout_flags="--line-length= --config= --target-version= --exclude= --preview"),
    Formatter(
        "black", "black --quiet --stdin-filename {path} -", ".py .pyi",
        sections=[("pyproject.toml", "[tool.black]")],
        hooks="black black-jupyter", packages="black", mentions=["black"],
        ignore_files=".gitignore",
        layout_flags="-l= --line-length= -t= --target-version= --config= --force-exclude= -S -C "
                     "--skip-string-normalization --skip-magic-trailing-comma --preview"),
    Formatter(
        "yapf", "yapf", ".py", configs=".style.yapf",
        sections=[("pyproject.toml", "[tool.yapf]"), ("setup.cfg", "[yapf]")],
        hooks="yapf", ignore_files=".yapfignore", layout_flags="--style="),
    Formatter(
        "biome", "biome format --colors=off --stdin-file-path={path}", f"{SCRIPTS} {_DATA}",
        configs="biome.json biome.jsonc .biome.json .biome.jsonc",
        hooks="biome-format biome-check", mentions=["biome format", "biome check"]),
    Formatter(
        "oxfmt", "oxfmt --stdin-filepath={path}", f"{SCRIPTS} {_DATA} {_DOCUMENTS} .toml",
        configs=".oxfmtrc.json .oxfmtrc.jsonc oxfmt.config.*", hooks="oxfmt", packages="oxfmt",
        ignore_files=".gitignore .prettierignore"),
    Formatter(
        # Only the project's own copy: the global `vp` downloads Node.js when it lacks it.
        "vite-plus", "node_modules/.bin/vp fmt --stdin-filepath={path}",
        f"{SCRIPTS} {_DATA} {_DOCUMENTS} .toml",
        sections=[(f"vite.config.{ending}", "fmt: {") for ending in ("ts", "mts", "js", "mjs")],
        mentions=["vp fmt", "vp check"], ignore_files=".gitignore .prettierignore"),
    Formatter(
        "dprint", "dprint fmt --stdin {path}",
        f"{SCRIPTS} {_DATA} {_DOCUMENTS} .toml .py .pyi .svelte .astro Dockerfile",
        configs="dprint.json dprint.jsonc .dprint.json .dprint.jsonc", ignore_files=".gitignore"),
    Formatter(
        "prettier", "prettier --ignore-unknown --stdin-filepath {path}",
        f"{SCRIPTS} {_DATA} {_DOCUMENTS} .svelte .astro",
        configs=".prettierrc .prettierrc.* prettier.config.*",
        sections=[("package.yaml", "prettier:")],
        hooks="prettier", packages="prettier", mentions=["prettier"],
        ignore_files=".gitignore .prettierignore",
        layout_flags="--config= --ignore-path= --print-width= --tab-width= --trailing-comma= "
                     "--prose-wrap= --end-of-line= --single-quote --no-semi --use-tabs"),
    Formatter(
        "deno", "deno fmt --quiet --ext {ext} -", f"{SCRIPTS} .json .jsonc .md",
        hooks="deno-fmt", mentions=["deno fmt"], implied_by="deno.json deno.jsonc",
        ignore_files=".gitignore"),
    Formatter(
        "gofumpt", "gofumpt", ".go", hooks="gofumpt go-fumpt go-fumpt-repo",
        mentions=["gofumpt"], layout_flags="-extra"),
    Formatter(
        "gofmt", "gofmt", ".go", hooks="gofmt go-fmt go-fmt-repo", implied_by="go.mod go.work"),
    Formatter(
        # On stdin it cannot follow `mod` into other files.
        "rustfmt", "rustfmt --color never", ".rs", configs="rustfmt.toml .rustfmt.toml",
        hooks="rustfmt cargo-fmt", implied_by="Cargo.toml"),
    Formatter(
        "clang-format", "clang-format --assume-filename={path}",
        ".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .inl .ipp .cu .cuh .mm .proto",
        configs=".clang-format _clang-format", hooks="clang-format",
        layout_flags="-style= --style= -fallback-style= --fallback-style="),
    Formatter(
        "shfmt", "shfmt --apply-ignore --filename {path}", ".sh .bash .bats .mksh",
        sections=[(".editorconfig", key) for key in (
            "shell_variant", "binary_next_line", "switch_case_indent", "space_redirects",
            "keep_padding", "function_next_line", "[[shell]]", "[[bash]]")],
        hooks="shfmt shfmt-src", mentions=["shfmt"],
        layout_flags="-i= --indent= -ln= --language-dialect= -bn --binary-next-line -ci "
                     "--case-indent -sr --space-redirects -kp --keep-padding -fn --func-next-line"),
    Formatter(
        "taplo", "taplo fmt --colors never --stdin-filepath {path} -", ".toml",
        configs="taplo.toml .taplo.toml", hooks="taplo-format taplo",
        mentions=["taplo fmt", "taplo format"], layout_flags="-o= --option= -c= --config="),
    Formatter(
        "stylua", "stylua --search-parent-directories --stdin-filepath {path} -", ".lua .luau",
        configs="stylua.toml .stylua.toml", hooks="stylua stylua-system stylua-github",
        mentions=["stylua"], ignore_files=".styluaignore .gitignore",
        layout_flags="--indent-type= --indent-width= --column-width= --quote-style="),
    Formatter(
        # A copy, because warnings about the user's CLI configuration can go to stdout.
        "tofu", "tofu fmt -no-color {file}", f"{_TERRAFORM} .tofu",
        configs=".opentofu-version", hooks="tofu_fmt", mentions=["tofu fmt"],
        hints=[(".terraform.lock.hcl", '# This file is maintained automatically by "tofu')]),
    Formatter(
        "terraform", "terraform fmt -no-color {file}", _TERRAFORM,
        hooks="terraform_fmt terraform-fmt", mentions=["terraform fmt"],
        implied_by=".terraform.lock.hcl .terraform-version .terraform .tflint.hcl versions.tf"),
    Formatter("zig", "zig fmt --stdin", ".zig", hooks="zig-fmt", implied_by="build.zig"),
    Formatter(
        "dart", "dart format --stdin-name {path}", ".dart",
        hooks="dart-format", implied_by="pubspec.yaml"),
    Formatter(
        # A copy, because Mix prints what it compiles and takes stdin as the answer to its prompts.
        "mix", "mix format {file}", ".ex .exs", configs=".formatter.exs",
        ignore_files=".gitignore"),
    Formatter("gleam", "gleam format --stdin", ".gleam", implied_by="gleam.toml"),
    Formatter("elm-format", "elm-format --stdin", ".elm", hooks="elm-format",
              packages="elm-format"),
    Formatter(
        # A copy: older versions lack "-" for stdin, and newer ones object to its absence.
        "swift-format", "swift-format format --in-place {file}", ".swift",
        configs=".swift-format", hooks="swift-format"),
    Formatter(
        "ocamlformat", "ocamlformat --name {path} -", ".ml .mli", configs=".ocamlformat",
        ignore_files=".ocamlformat-ignore"),
    Formatter(
        "fourmolu", "fourmolu --stdin-input-file {path}", ".hs", configs="fourmolu.yaml",
        hooks="fourmolu"),
    Formatter(
        "ormolu", "ormolu --stdin-input-file {path}", ".hs", configs=".ormolu", hooks="ormolu",
        mentions=["ormolu"]),
    Formatter(
        "alejandra", "alejandra --quiet", ".nix", configs="alejandra.toml",
        hooks="alejandra alejandra-system", mentions=["alejandra"]),
    # A copy, for the same reason as swift-format.
    Formatter("nixfmt", "nixfmt {file}", ".nix", hooks="nixfmt", mentions=["nixfmt"]),
    Formatter(
        "buildifier", "buildifier -lint=off -path={path}",
        ".bzl .bazel BUILD WORKSPACE", configs=".buildifier.json", hooks="buildifier",
        mentions=["buildifier"]),
    Formatter(
        "gersemi", "gersemi --in-place --no-cache {file}", ".cmake CMakeLists.txt",
        configs=".gersemirc", hooks="gersemi", layout_flags="-l= --line-length= --indent="),
    Formatter(
        "cmake-format", "cmake-format --in-place {file}", ".cmake CMakeLists.txt",
        configs=".cmake-format .cmake-format.*", hooks="cmake-format"),
    Formatter(
        "mdformat", "mdformat -", ".md", configs=".mdformat.toml", hooks="mdformat",
        packages="mdformat", layout_flags="--wrap= --end-of-line= --number"),
    Formatter(
        "perltidy", "perltidy -st -se", ".pl .pm .t", configs=".perltidyrc", hooks="perltidy"),
]
# fmt: on
