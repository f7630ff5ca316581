import pytest

from companion import simulate
from companion.config.sentences import read_sentences
from companion.config.shipped import FOLDERS


def said_after(events, time):
    return [event.text for event in events.named("say") if event.time >= time]


def deliveries(events):
    return [event.behaviour for event in events.named("delivered")]


@pytest.fixture(scope="module")
def phrasebook():
    return read_sentences(FOLDERS["profile"] / "mini/sentences.toml")


@pytest.mark.pet
def test_stop_ends_the_pets_snore_and_keeps_it_awake():
    events = simulate("pet", [(1, "speech", "good night"), (2, "speech", "stop")], duration=20)
    assert [event.name for event in events.expressions] == ["sleep"]
    assert [event.state for event in events.named("state")] == ["awake"]


@pytest.mark.mini
@pytest.mark.parametrize(("thirst", "variant"), [(0, ""), (90, "thirst")])
def test_mini_says_how_it_is_even_in_the_middle_of_its_greeting(phrasebook, thirst, variant):
    rows = [(0.5, "wizard.hunger", 0), (0.5, "wizard.boredom", 0), (0.5, "wizard.thirst", thirst)]
    events = simulate("mini", [*rows, (1, "speech", "Hi Mini, how are you today?")], duration=2)
    (answer,) = said_after(events, 1)
    assert answer in phrasebook.sentences("my_state", variant)


@pytest.mark.mini
def test_mini_names_its_favourite_once_it_has_one(phrasebook):
    question = [(10, "speech", "What do you like?")]
    assert said_after(simulate("mini", question), 10)[0] in phrasebook.sentences("no_favourite", "")
    taught = {"preferences.objects.teddy_bear.preset": 0.9}
    offer = [(1, "wizard.boredom", 90), (2, "rfid", "teddy_bear"), (3, "rfid", "")]
    assert "the teddy bear" in said_after(simulate("mini", offer + question, settings=taught), 10)[0]


@pytest.mark.gaze
def test_the_head_turns_from_the_talker_to_whoever_calls_it():
    room = [(0, "person.Ana.bearing", 20), (0, "person.Ben.bearing", -30), (1, "person.Ana.speaking", 1)]
    room += [(3, "person.Ana.speaking", 0), (3.1, "person.Ben.speaking", 1), (3.35, "person.Ben.speaking", 0)]
    room += [(3.7, "person.Ana.speaking", 1)]

    def looks(words):
        events = simulate("gaze", [*room, (3.6, "speech", words)], duration=5)
        return [event.person for event in events.named("look")][-1]

    assert (looks("Look at me!"), looks("quite right")) == ("Ben", "Ana")


@pytest.mark.gaze
def test_a_muted_head_does_not_turn_to_a_voice():
    room = [(0, "person.Ana.bearing", 160), (0.5, "person.Ana.speaking", 1)]
    assert simulate("gaze", room, duration=2).named("look")
    assert not simulate("gaze", [(0, "wizard.mute", 1), *room], duration=2).named("look")


@pytest.mark.lara
def test_lara_stands_still_from_stop_until_it_is_told_to_go_on():
    rows = [(1, "speech", "Bring me the sugar, please"), (5, "speech", "Stop!"), (9, "speech", "hello")]
    (direct,) = simulate("lara", rows[:1], duration=150).named("delivered")
    (held_up,) = simulate("lara", [*rows, (45, "speech", "carry on")], duration=190).named("delivered")
    assert held_up.time - direct.time == pytest.approx(40, abs=4)


@pytest.mark.lara
def test_lara_asks_what_to_bring_and_brings_it_once_instead_of_its_own_guess():
    rows = [(0, "activity", "tea"), (8, "speech", "Lara, can you help me?"), (12, "speech", "my glasses")]
    events = simulate("lara", rows, duration=250)
    assert said_after(events, 8)[:2] == ["Shall I bring the sugar, or your glasses?", "I will fetch that."]
    assert deliveries(events) == ["b2"]


@pytest.mark.lara
def test_lara_goes_back_to_its_errand_if_nobody_answers():
    events = simulate("lara", [(0, "activity", "tea"), (8, "speech", "help")], duration=170)
    assert "Sugar, glasses, or nothing?" in said_after(events, 8)
    assert deliveries(events) == ["b1"]


def on_an_errand(profile, rows, duration=130):
    ideal = {"body.devices.base.options.ideal": True}
    return simulate(profile, [(0, "activity", "laptop"), *rows], duration=duration, settings=ideal)


@pytest.mark.lara
@pytest.mark.parametrize("profile", ["lara", "friend"])
@pytest.mark.parametrize(
    "rows",
    [
        [(5, "speech", "stop right there"), (8, "wizard.stop", 1), (9, "wizard.stop", 0)],
        [(4, "wizard.pause", 1), (5, "speech", "don't move"), (9, "wizard.pause", 0)],
        [(4, "wizard.go_to", "shelf_2"), (5, "speech", "no no stop")],
        [(5, "speech", "sugar"), (5, "speech", "stop")],
        [(5, "speech", "stop"), (6, "activity", "none"), (15, "activity", "laptop")],
    ],
    ids=["operator's stop", "pause", "operator's trip", "earlier order", "new decision"],
)
def test_nothing_but_a_persons_word_lifts_a_spoken_stop(profile, rows):
    events = on_an_errand(profile, [*rows, (50, "speech", "help"), (55, "speech", "go on")], duration=95)
    assert "I am waiting until you tell me to go on." in said_after(events, 50)
    assert events.named("arrived")[0].time > 70


@pytest.mark.lara
def test_a_request_outlasts_the_operators_stop():
    rows = [(1, "speech", "sugar"), (8, "wizard.stop", 1), (9, "wizard.stop", 0)]
    assert deliveries(on_an_errand("lara", rows)) == ["b1"]


@pytest.mark.lara
def test_never_mind_calls_an_errand_off_until_the_activity_changes():
    events = on_an_errand("lara", [(40, "speech", "never mind"), (150, "activity", "tea")], duration=260)
    assert [each.place for each in events.named("arrived")] == ["shelf_2", "shelf_2", "shelf_1", "table"]
    assert deliveries(events) == ["b1"]


@pytest.mark.lara
def test_on_its_way_to_the_dock_it_promises_an_errand_only_for_later():
    events = on_an_errand("lara", [(1, "battery", 10), (10, "speech", "sugar")], duration=11)
    assert said_after(events, 10) == ["I will fetch that when I have charged."]
