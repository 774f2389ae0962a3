"""`granited replay`: each file as one dictation through the live path, with no daemon."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from granited.cli.terminal import print_error, print_text
from granited.errors import AudioFileError

if TYPE_CHECKING:
    from granited.audio.samples import Samples
    from granited.events import Event
    from granited.streaming.heard import Heard
    from granited.text.chain import Chain


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print the events that `watch` would.")
@click.option("--realtime", is_flag=True, help="Take as long as the speech does.")
@click.option("--patient", is_flag=True, help="Commit late, as when tentative text is on screen.")
@click.option("--profile", help="Apply this profile's settings.")
def replay(
    files: tuple[str, ...], as_json: bool, realtime: bool, patient: bool, profile: str | None
) -> None:
    """Print what dictating a file, or the sample, would type."""
    from granited.audio.files import AudioFile
    from granited.config import load_config
    from granited.host.offline import Processors
    from granited.language_model.loading import prepare_language_model
    from granited.model.loading import load_model
    from granited.model.sample import SAMPLE_FILE
    from granited.model.vocabulary import load_vocabulary
    from granited.streaming import replay as live

    config, vocabulary = load_config(), load_vocabulary()
    model = load_model(config.model, _show_progress)
    prepare_language_model(config.model, _show_progress, print_error)
    failed = False
    with Processors(config) as processors:
        for id, file in enumerate(files or [str(SAMPLE_FILE)], start=1):
            audio = _in_real_time(AudioFile(file)) if realtime else AudioFile(file)
            chain = processors.chain(id, profile)
            speech = live.replay(
                model, audio, vocabulary, phrases=chain.listens_for, patient=patient
            )
            try:
                _print(_events(id, speech, chain), as_json, realtime)
            except AudioFileError as error:
                print_error(error)
                failed = True
    sys.exit(failed)


def _show_progress(phase: str, detail: str) -> None:
    print_error(f"{phase} {detail}")


def _in_real_time(audio: Iterable[Samples]) -> Iterator[Samples]:
    from granited.audio.samples import SAMPLE_RATE
    from granited.streaming.gate import BLOCK

    due = time.monotonic()
    for samples in audio:
        for start in range(0, len(samples), BLOCK):
            block = samples[start : start + BLOCK]
            due += len(block) / SAMPLE_RATE
            time.sleep(max(0, due - time.monotonic()))
            yield block


def _events(id: int, speech: Iterable[Heard], chain: Chain) -> Iterator[Event]:
    from granited.events import Done, StateChanged

    yield StateChanged("listening", id=id)
    damage = None
    try:
        for heard in speech:
            yield from chain.feed(heard)
    except AudioFileError as error:
        damage = error
    yield StateChanged("finishing", id=id)
    yield from chain.finish()
    if chain.text or not damage:
        yield Done(chain.text, "error" if damage else "stop", id=id)
    yield StateChanged("idle")
    if damage:
        raise damage


def _print(events: Iterable[Event], as_json: bool, realtime: bool) -> None:
    import json

    import msgspec

    from granited.cli.watch import show

    lines = map(msgspec.to_builtins, events)
    if realtime and not as_json and sys.stdout.isatty():
        show(lines)
        return
    for line in lines:
        if as_json:
            print(json.dumps(line), flush=True)
        elif line["event"] == "done":
            print_text(line["text"])
