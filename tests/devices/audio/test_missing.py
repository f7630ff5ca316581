"""Whatever is missing, one line says how to get it, and the companion runs on with typed speech."""

import os

import pytest

from tests.devices.audio.room import HELLO, THANKS, korean_model

NO_EXTRA = "import sys; sys.modules.update(dict.fromkeys(['pyttsx3', 'soundfile', 'soxr', 'vosk']))"
NO_PORTAUDIO = """
import ctypes.util
find = ctypes.util.find_library
ctypes.util.find_library = lambda name: None if "portaudio" in name else find(name)
"""
NO_SERVER = """
import sys
class Refusing:
    def find_spec(self, name, *_):
        if name == "sounddevice":
            raise Exception("Error initializing PortAudio")  # PortAudioError is no OSError
sys.meta_path.insert(0, Refusing())
"""
NO_ESPEAK = (
    "import ctypes; ctypes.cdll.LoadLibrary = lambda name: ctypes.CDLL(name.replace('espeak', 'absent'))"
)


@pytest.fixture
def lacking(running, tmp_path, monkeypatch):
    """Runs the pet with no sound card and no model, after some code in every process. Gives two faults."""

    def run(code, *settings):
        (tmp_path / "sitecustomize.py").write_text(code)
        (tmp_path / "alsa.conf").write_text("pcm.default { type pulse }")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
        monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        pet = running("pet", "--voice", *(f"--set={setting}" for setting in settings))
        faults = {}
        while len(faults) < 2 or (code == NO_ESPEAK and "espeak" not in faults["speaker"]):
            fault = pet.wait_for("fault")
            faults[fault["sensor"]] = fault["reason"]
        pet.type("wizard.say Hi.")
        pet.wait_for("said", cut=False)
        pet.type("speech Hello!")
        pet.wait_for("expression", name="wake_up")
        assert len([event for event in pet.stop() if event["event"] == "fault"]) <= 3
        assert pet.errors.read_text() == ""
        return faults["speaker"], faults["microphone"]

    return run


def test_without_the_extra(lacking):
    assert all("pip install 'robot-companion[voice]'" in fault for fault in lacking(NO_EXTRA))


@pytest.mark.full
def test_without_espeak_or_a_model(lacking):
    speaker, microphone = lacking(NO_ESPEAK)
    assert "apt install espeak-ng" in speaker
    assert "companion fetch voice" in microphone


@pytest.mark.full
def test_without_portaudio(lacking):
    speaker, microphone = lacking(NO_PORTAUDIO)
    assert "apt install libportaudio2" in speaker
    assert "libportaudio2" in microphone or "companion fetch voice" in microphone


@pytest.mark.full
def test_with_a_portaudio_that_cannot_start(lacking):
    assert "PortAudio cannot start" in lacking(NO_SERVER)[0]


@pytest.mark.full
def test_without_a_sound_card(lacking):
    others = [
        f"hearing.phrases.'{name}'=['{words}']" for name, words in (("hello", HELLO), ("go to sleep", THANKS))
    ]
    speaker, microphone = lacking(
        "", f"hearing.model={korean_model()}", "hearing.phrases.stop=['그만']", *others
    )
    assert "no output device can be opened" in speaker
    assert "no input device can be opened" in microphone
