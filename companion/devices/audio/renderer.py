"""A child process that renders sentences to WAV files with pyttsx3, one for each line of its input.

pyttsx3 hangs or drops speech when it is interrupted, so here it never is: it only writes files. At any sign
of trouble this process ends, and its parent tries the sentence in a new one.
"""

import json
import os
import sys
import time
from queue import SimpleQueue
from typing import Any

ESPEAK = "espeak-ng is missing. Install it, as with: sudo apt install espeak-ng"


def choose_voice(engine: Any, wanted: str) -> None:
    for voice in engine.getProperty("voices") if wanted else ():
        names = (voice.id, voice.id.rpartition("/")[2], voice.name, *voice.languages)
        if wanted.casefold() in (str(name).casefold() for name in names):
            # pyttsx3 lowers the case of espeak's identifiers, after which espeak finds only the last part.
            engine.setProperty("voice", voice.id.rpartition("/")[2] if "/" in voice.id else voice.id)
            return
    if wanted:
        raise LookupError(f'this computer has no voice "{wanted}". For the list, run: espeak-ng --voices')


def main(voice: str, path: str) -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # pyttsx3 prints
    import pyttsx3

    try:
        engine = pyttsx3.init()
        choose_voice(engine, voice)
    except Exception as error:
        print(
            ESPEAK if "espeak" in str(error).lower() and type(error) is RuntimeError else error, file=answers
        )
        return

    endings: SimpleQueue[bool] = SimpleQueue()
    espeak = sys.modules.get("pyttsx3.drivers._espeak")

    def finished(completed: bool, **_: object) -> None:
        if espeak and completed:  # the file is written, and the run would take up to 10 ms more to end
            print(file=answers)
        endings.put(completed)

    engine.connect("finished-utterance", finished)
    if espeak:
        engine.proxy.setBusy(False)  # or the first run leaves behind an order to cancel the second
    print(file=answers)
    for line in sys.stdin:
        text, words_per_minute = json.loads(line)
        engine.setProperty("rate", words_per_minute)
        while espeak and espeak.IsPlaying():  # pyttsx3 cancels a sentence that finds espeak at any work
            time.sleep(0.0005)
        engine.save_to_file(text.replace("\0", " ") or " ", path)  # it refuses no text, and stops at a null
        engine.runAndWait()
        if not endings.get() or not endings.empty():
            return
        if not espeak:  # the other engines cannot be trusted with a second run
            print(file=answers)
            return


if __name__ == "__main__":
    main(*sys.argv[1:])
