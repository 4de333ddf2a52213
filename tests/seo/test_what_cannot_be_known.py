"""Each generator's titles and anchors, and the links that only a build could judge."""

import pytest

from tests.seo.sites import about_links, md
from tests.seo.test_links import BROKEN, FINE, NO_ANCHOR, UNCHECKED

VITEPRESS = {".vitepress/config.ts": "export default defineConfig({})"}
MKDOCS = {"mkdocs.yml": "site_name: A"}
HEADINGS = "# Server\n\n## 2. Café's set_up\n\n## Привет\n\n## Привет"


def errors(report):
    return [each.check for each in report.findings if each.severity == "error"]


@pytest.mark.parametrize("configuration", [VITEPRESS, {}])
def test_a_heading_below_breadcrumbs_is_the_title_and_a_link_is_relative_to_its_file(audit_of, configuration):
    body = "[API](../index.md) / Store\n\n```sh\n# a comment\n```\n\n# Store\n\n[a](../server/) [b](./other)"
    files = {
        "index.md": "# Home",
        "server/index.md": "# Server",
        "api/store.md": body,
        "api/other.md": "Other\n===",
    }
    report = audit_of(configuration | files)
    assert (errors(report), about_links(report)) == ([], FINE)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (VITEPRESS | {"a.md": "```sh\n# a comment\n```\n\n## Lower"}, ["missing_title"]),
        (VITEPRESS | {"index.md": "---\nlayout: home\nhero: {name: A}\n---\nText"}, []),
        (MKDOCS | {"docs/a.md": "Titled by its name."}, []),
    ],
)
def test_a_title_is_missing_only_where_the_generator_has_none_to_give(audit_of, files, expected):
    assert errors(audit_of(files)) == expected


@pytest.mark.parametrize(
    ("configuration", "target", "expected"),
    [
        (VITEPRESS, "./server#_2-cafe-s-set-up", FINE),
        (VITEPRESS, "/docs/server.html#привет-1", FINE),
        (VITEPRESS, "./server#gone", NO_ANCHOR),
        (VITEPRESS, "../docs/gone", BROKEN),
        (VITEPRESS, "./included#any", UNCHECKED),
        (VITEPRESS | {"docs/[name].md": "# A"}, "./any", UNCHECKED),
        (MKDOCS, "server.md#2-cafes-set_up", FINE),
        (MKDOCS, "../server/#_2", FINE),
        (MKDOCS, "server.md#_3", NO_ANCHOR),
        (MKDOCS, "gone.md", BROKEN),
        (MKDOCS, "included.md#any", UNCHECKED),
        ({"mkdocs.yml": "plugins: [gen-files]"}, "reference/api.md", ["warning unchecked_link"]),
        ({"mkdocs.yml": "plugins: [redirects: {redirect_maps: {old.md: server.md}}]"}, "../old/", UNCHECKED),
    ],
)
def test_links_follow_vitepress_and_mkdocs(audit_of, configuration, target, expected):
    included = (
        "# A\n\n<!--@include: ./x.md-->" if ".vitepress/config.ts" in configuration else "--8<-- 'x.md'"
    )
    files = {"docs/server.md": HEADINGS, "docs/included.md": included, "docs/a.md": f"# A\n\n[a]({target})"}
    assert about_links(audit_of(configuration | files)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("$$\nT[f](x) = a[i][j]\n$$", FINE),
        ("$$\nA\n\nT[f](x)\n$$", FINE),
        ("So $T[f](x)$ and \\(T[g](y)\\) and \\[ T[h](z) \\]", FINE),
        ("$$x$$ [a](gone) $$y$$", BROKEN),
        ("From $5, [a](gone) up to 9$", BROKEN),
        ("$$ [a](/docs/gone/) $$", BROKEN),
    ],
)
def test_a_formula_holds_no_links(audit_of, body, expected):
    assert about_links(audit_of({"docs/guide.md": md(body)})) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"docs/a.md": md("[a](#form)", layout="contact")}, UNCHECKED),
        ({"_index.md": md("[a](#features)")}, UNCHECKED),
        ({f"docs/{name}.md": md("[a](#feedback)") for name in "abc"}, UNCHECKED * 3),
        ({f"docs/{name}.md": md(f"[a](#{name})", layout="doc") for name in "abc"}, NO_ANCHOR * 3),
    ],
)
def test_an_id_that_a_layout_may_supply_is_no_error(audit_of, files, expected):
    assert about_links(audit_of(files)) == expected


MOUNT = "[[module.mounts]]\nsource = 'node_modules/api'\ntarget = 'content/docs/api'"
IMPORT = "[[module.imports]]\npath = 'x'\n[[module.imports.mounts]]\nsource = 'a'\ntarget = '{}'"


@pytest.mark.parametrize(
    ("configuration", "target", "expected"),
    [
        ({"hugo.toml": MOUNT}, "/docs/api/keys/", UNCHECKED),
        ({"hugo.toml": MOUNT}, '{{< ref "/docs/api/keys.md" >}}', UNCHECKED),
        ({"hugo.toml": MOUNT}, "api/keys.md", UNCHECKED),
        ({"hugo.toml": MOUNT}, "/docs/apiary/", BROKEN),
        ({"hugo.toml": IMPORT.format("content/docs/api")}, "/docs/api/keys/", UNCHECKED),
        ({"hugo.toml": IMPORT.format("content")}, "/docs/any/", ["warning unchecked_link"]),
        ({"hugo.toml": "", "content/docs/_content.gotmpl": ""}, "/docs/any/", UNCHECKED),
        ({"hugo.toml": "[[module.mounts]]\nsource = 'content'\ntarget = 'content'"}, "/docs/any/", BROKEN),
    ],
)
def test_a_folder_that_hugo_fills_from_elsewhere_is_not_judged(audit_of, configuration, target, expected):
    assert about_links(audit_of(configuration | {"content/docs/a.md": md(f"[a]({target})")})) == expected


@pytest.mark.parametrize(
    ("configuration", "expected"),
    [
        ("", BROKEN),
        ("theme = 'a'", UNCHECKED),
        ("markup.goldmark.renderHooks.link.useEmbedded = 'always'", FINE),
    ],
)
def test_a_link_by_a_files_name_is_dead_only_where_no_hook_can_mend_it(audit_of, configuration, expected):
    files = {"content/docs/a.md": md("[b](/docs/b/)"), "content/docs/b.md": md(slug="c")}
    assert about_links(audit_of({"hugo.toml": configuration} | files)) == expected
