def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def read_files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in paths}


def page(matter="title: A", body="Text\n"):
    return f"---\n{matter}\n---\n\n{body}"


TOURS = "Boats leave at nine.\n\nA ticket costs 10 euros.\n\nDogs are welcome on deck.\n"
OTHER = page("title: Contact", "Write to us, or come by the office.\n")


def tours(*changes, matter="title: Tours"):
    """The file of the tours page, with each pair's first wording changed to its second."""
    body = TOURS
    for old, new in changes:
        body = body.replace(old, new)
    return page(matter, body)
