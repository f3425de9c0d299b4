"""Folders, zips and several files in one command."""

import io
import itertools
import json
import zipfile
from contextlib import ExitStack

import pytest

from backstory_client import BadFileError
from backstory_client.importing import import_file
from backstory_client.importing.formats import read_file
from backstory_client.importing.sources import find_sources
from tests.support.api import assistant, user
from tests.support.client import SAMPLES, history

(BREAD,) = json.loads((SAMPLES / "conversations.json").read_bytes())
EXPORT = {
    "conversations-000.json": json.dumps([BREAD]),
    "conversations-001.json": json.dumps([BREAD | {"conversation_id": "second"}]),
    "chat.html": "<html>",
    "user.json": '{"id": "user-1"}',
    "uploads/training.jsonl": json.dumps(user("Not the user's own words")),
    "__MACOSX/._conversations-000.json": "\x00\x05",
}


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def test_chatgpts_export_is_the_same_in_every_form_that_people_have_it(cli, client, tmp_path):
    write(tmp_path / "unpacked", EXPORT)
    portal = {"report.html": "", "Activity/Conversations_1-chatgpt-0001.zip": zipped(EXPORT), "Activity/Files.zip": ""}
    rezipped = {f"export/{name}": content for name, content in EXPORT.items()}
    write(tmp_path, {"export.zip": zipped(EXPORT), "portal.zip": zipped(portal), "again.zip": zipped(rezipped)})
    shards = sorted((tmp_path / "unpacked").glob("conversations*"))
    forms = [tmp_path / name for name in ("export.zip", "portal.zip", "again.zip", "unpacked")]
    report = cli("import", *forms, *shards, "--actor", "u", "--json", "--no-wait")
    assert (report["imported"], report["already_there"], report["refused"]) == (6, 24, 0)
    assert [session.message_count for session in client.iter_sessions(actor_id="u")] == [3, 3]


def test_a_folder_is_read_in_order_and_names_what_it_passes_over(cli, client, tmp_path):
    parts = {f"part-{number}.jsonl": json.dumps(user(f"Part {number}", session_id="s")) for number in (10, 2)}
    write(tmp_path, parts | {"part-3.jsonl": f"{json.dumps(assistant('Yes'))}\n7", "settings.json": '{"theme": 1}'})
    result = cli("import", tmp_path, "--actor", "u", "--session", "s", "--no-wait", exits=1)
    assert history(client, "u", "s") == [user("Part 2"), assistant("Yes"), user("Part 10")]
    assert "part-3.jsonl: line 2" in result.stderr and "settings.json, which holds no history" in result.stdout


def test_a_broken_file_stops_all_of_them_before_anything_is_stored(client, tmp_path):
    with pytest.raises(BadFileError, match=r"b\.json: line 1"):
        import_file(client, write(tmp_path, {"a.json": json.dumps([BREAD]), "b.json": "[{"}), actor_id="u")
    assert client.list_actors().actors == []


def test_every_file_of_a_folder_is_read_or_named(client, tmp_path):
    said = json.dumps(user("Hello"))
    files = {"conversations.json": json.dumps([BREAD]), "users.json": "[]", "support/2025.json": said}
    files |= {".old/a.json": said, "a.json.gz": "", ".DS_Store": ""} | {f"photo-{n}.png": "" for n in range(12)}
    (write(tmp_path, files) / "link").symlink_to(tmp_path / "support")
    report = import_file(client, tmp_path, actor_id="u")
    named = {what.partition(",")[0].removeprefix(f"{tmp_path}/") for what in report.left_out}
    assert report.imported == 3 and named >= {"users.json", "support/2025.json", ".old/a.json", "a.json.gz", "link"}
    assert report.left_out[f"each other file in {tmp_path} that is not named as JSON"] == 3 and ".DS_Store" not in named


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_zips_members_are_read_whatever_their_names(client, tmp_path):
    names = ["../a.json", "/b.json", "c.json", "c.json", "d\\e.json"]
    with zipfile.ZipFile(tmp_path / "logs.zip", "w") as archive:
        for number, name in enumerate(names):
            archive.writestr(name, json.dumps(user(f"File {number}")))
    import_file(client, tmp_path / "logs.zip", actor_id="u", session_id="s")
    assert history(client, "u", "s") == [user(f"File {number}") for number in range(5)]


def test_a_zip_with_any_byte_changed_is_read_or_refused_with_a_message(tmp_path):
    packed, path = zipped({"a.json": json.dumps(user("Hello")), "b.zip": zipped({"c.json": "[]"})}), tmp_path / "a.zip"
    causes = ""
    for at, bits in itertools.product(range(len(packed)), (0x01, 0x20, 0x40, 0xFF)):
        path.write_bytes(packed[:at] + bytes([packed[at] ^ bits]) + packed[at + 1 :])
        try:
            with ExitStack() as cleanup:
                for source in find_sources([path], cleanup):
                    list(read_file(source))
        except BadFileError as error:
            causes += str(error)
    assert all(cause in causes for cause in ("strong encryption", "patched data", "zip file version", "compression"))


def understated(packed):
    """The zip's directory says that its file is 10 bytes long."""
    at = packed.rindex(b"PK\x01\x02") + 24
    return packed[:at] + (10).to_bytes(4, "little") + packed[at + 4 :]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"a.json": b" " * 65 * 2**20}), "expands to 65 MiB, over the 64 MiB"),
        (lambda: zipped({f"{n}.zip": zipped({"a.json": b" " * 33 * 2**20}) for n in "ab"}), "expands to 66 MiB"),
        (lambda: understated(zipped({"a.json": b" " * 2**20})), "damaged"),
        (lambda: zipped(EXPORT)[:-40], "cut short"),
        (lambda: zipped(EXPORT, zipfile.ZIP_BZIP2), "unusual compression"),
        (lambda: zipped({"a.zip": zipped({"b.zip": zipped(EXPORT)})}), "inside two others"),
        (lambda: zipped({"photo.png": ""}), "holds no JSON"),
    ],
)
def test_a_zip_that_cannot_be_taken_names_the_cause(tmp_path, make, cause):
    write(tmp_path, {"export.zip": make()})
    with ExitStack() as cleanup, pytest.raises(BadFileError, match=cause):
        for source in find_sources([tmp_path / "export.zip"], cleanup):
            list(read_file(source))
