"""`granited transcribe`: whole files, as fast as possible."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from granited.cli.terminal import print_error
from granited.errors import GranitedError


@click.command()
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False)
)
@click.option(
    "--format",
    "kind",
    type=click.Choice(["text", "json", "srt", "vtt"]),
    default="text",
    help="text (the default) and json are one line for each file.",
)
@click.option(
    "--output-dir",
    type=click.Path(exists=True, file_okay=False, writable=True, path_type=Path),
    help="Write talk.mp4's words to talk.srt and so on in this folder. Nothing is overwritten.",
)
def transcribe(files: tuple[str, ...], kind: str, output_dir: Path | None) -> None:
    """Transcribe audio or video files; - is standard input."""
    from granited.audio.files import AudioFile
    from granited.config import load_config
    from granited.model.loading import load_model
    from granited.model.vocabulary import load_vocabulary
    from granited.transcription.display import Display
    from granited.transcription.formats import FORMATS
    from granited.transcription.transcripts import transcribe_files

    if output_dir:
        _refuse_to_overwrite([_output(output_dir, name, kind) for name in files])
    settings, vocabulary = load_config().model, load_vocabulary()
    failed = False
    with Display() as display:
        model = load_model(settings, display.show_preparation)
        sources = map(AudioFile, files)
        for transcript, words in transcribe_files(model, sources, vocabulary, display.show):
            name = transcript.file.name
            if transcript.has_sound:
                output = _output(output_dir, name, kind) if output_dir else None
                _write(FORMATS[kind](name, words), output, display.write)
            if transcript.error:
                print_error(transcript.error)
                failed = True
    sys.exit(1 if failed else 0)


def _output(folder: Path, name: str, kind: str) -> Path:
    return folder / f"{Path(name).stem}.{'txt' if kind == 'text' else kind}"


def _refuse_to_overwrite(outputs: list[Path]) -> None:
    for output, count in Counter(outputs).items():
        if count > 1:
            raise GranitedError(f"{count} of the files would be written to {output}")
        if output.exists():
            raise GranitedError(f"{output} exists already")


def _write(pieces: Iterable[str], file: Path | None, show: Callable[[Iterable[str]], None]) -> None:
    if not file:
        show(pieces)
        return
    try:
        with file.open("x", encoding="utf-8") as output:
            output.writelines(pieces)
    except OSError as error:
        raise GranitedError(f"cannot write {file}: {error.strerror}") from None
