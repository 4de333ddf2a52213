"""Copy Studio's few libraries out of their npm packages, with their licences.

    python scripts/vendor_studio.py

It needs npm. Change a version here, run it, and commit what changed in studio/vendor.
"""

import json
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

STUDIO = Path(__file__).parents[1] / "layers/engine/copydesk/studio"
VENDOR = STUDIO / "vendor"

PACKAGES = {
    "preact@11.3.0": {"dist/preact.mjs": "preact.js", "hooks/dist/hooks.mjs": "hooks.js"},
    "htm@3.1.1": {"dist/htm.mjs": "htm.js"},
    "@fontsource-variable/inter@5.3.2": {"files/inter-latin-wght-normal.woff2": "inter.woff2"},
    "lucide-static@1.94.0": {"icon-nodes.json": "icons.js"},
    "markdown-it@15.0.3": {"dist/browser/markdown-it.esm.min.mjs": "markdown-it.js"},
    # Bundled inside markdown-it's file, so only their licences are copied.
    "entities@8.1.0": {},
    "linkify-it@6.1.0": {},
    "mdurl@2.1.0": {},
    "punycode.js@2.3.1": {},
    "uc.micro@3.0.0": {},
}

ICONS = """
    arrow-down arrow-left arrow-right arrow-up check chevron-down chevron-left chevron-right circle-check
    circle-exclamation-point clock copy file-text files flag globe heading-2 image inbox info italic letter-b
    link list list-checks lock log-out menu message-square monitor moon plus replace rotate-ccw-clock search
    settings-2 sparkles square square-pen sun trash triangle-exclamation-point undo-2 x
"""

# Beside each script is a file that tells the type check where its types are. Browsers never load these.
DECLARATIONS = {
    "preact.d.ts": 'export * from "preact";\n',
    "hooks.d.ts": 'export * from "preact/hooks";\n',
    "htm.d.ts": 'export { default } from "htm";\n',
    "markdown-it.d.ts": 'export { default } from "markdown-it";\n',
    "icons.d.ts": (
        "declare const shapes: Record<string, [tag: string, attributes: Record<string, string>][]>;\n"
        "export default shapes;\n"
    ),
}

SOURCE_MAP_COMMENT = re.compile(rb"//# sourceMappingURL=\S+\s*$")


def download(package: str) -> dict[str, bytes]:
    """The files of an npm package, by their paths inside it."""
    files = {}
    with tempfile.TemporaryDirectory() as folder:
        command = ["npm", "pack", "--silent", "--no-update-notifier", package]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        with tarfile.open(next(Path(folder).iterdir())) as archive:
            for member in archive:
                if file := archive.extractfile(member):
                    files[member.name.removeprefix("package/")] = file.read()
    return files


def icons_module(all_icons: bytes) -> bytes:
    shapes = json.loads(all_icons)
    lines = ["export default {"]
    for icon in sorted(ICONS.split()):
        lines.append(f"  {json.dumps(icon)}: {json.dumps(shapes[icon])},")
    lines.append("};\n")
    return "\n".join(lines).encode()


def for_the_browser(name: str, content: bytes) -> bytes:
    if name == "icons.js":
        return icons_module(content)
    if name.endswith(".js"):
        # A bare import needs an import map, which is an inline script. The source maps are not copied.
        content = content.replace(b'from"preact"', b'from"./preact.js"')
        return SOURCE_MAP_COMMENT.sub(b"", content)
    return content


def main() -> None:
    packages = {package: download(package) for package in PACKAGES}
    shutil.rmtree(VENDOR, ignore_errors=True)
    VENDOR.mkdir(parents=True)
    licences = []
    for package, files in packages.items():
        for source, name in PACKAGES[package].items():
            (VENDOR / name).write_bytes(for_the_browser(name, files[source]))
        licence = next(content for name, content in files.items() if name.startswith("LICENSE"))
        licences.append(f"==== {package} ====\n\n{licence.decode().strip()}\n")
    (VENDOR / "LICENSES.txt").write_text("\n".join(licences), "utf-8")
    for name, declaration in DECLARATIONS.items():
        (VENDOR / name).write_text(declaration, "utf-8")


if __name__ == "__main__":
    main()
