import pytest
from granited_plugins.language.rules import CODES, language

from granited import Commit, ConfigError, Target
from granited.testing import Desk, Heard, dictate
from tests.support.speech import corpus
from tests.text.typed import PLUGINS, typed

SEND = "plugins.commands.send = true"


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("Hello, comma. How are you question Mark?", "Hello, how are you?"),
        ("Thanks|. comma|. See you|. Period|. New line|. Bye|.", "Thanks, see you.\nBye."),
        ("I went to the store period, then I left period.", "I went to the store. Then I left."),
        ("Read the report period I liked it", "Read the report. I liked it"),
        (
            "Open the file period I signed the document period",
            "Open the file. I signed the document.",
        ),
        ("It is done period new line next", "It is done.\nNext"),
        ("That is all. New paragraph. Best wishes.", "That is all.\n\nBest wishes."),
        ("Apples, new line, pears", "Apples\nPears"),
        ("We need this, colon, milk semi-colon eggs.", "We need this: milk; eggs."),
        (
            "She said, open quote, come here, close quote, and left.",
            'She said, "come here" and left.',
        ),
        ("Go open bracket now. Close bracket. Then stop.", "Go (now). Then stop."),
        ("Open quote yes period close quote.", '"Yes."'),
        (
            "A well hyphen known dash and well- hyphen-liked man",
            "A well-known – and well-liked man",
        ),
        ("I like cap apple and all caps, nasa", "I like Apple and NASA"),
        ("Our web, no space site", "Our website"),
        ("Type a literal comma, or literal new line here", "Type a comma, or new line here"),
        ("Yes, comer, I agree common new line, Anna", "Yes, I agree,\nAnna"),
        ("Nothing in common new line bye", "Nothing in common\nBye"),
        ("Our web| no space| site", "Our website"),
        ("Say open quote this close quote", 'Say "this"'),
        ("It is a string literal period", "It is a string literal."),
        ("Run it with dash dash verbose", "Run it with --verbose"),
        ("No comma of course not", "No, of course not"),
        ("I liked the trial| period", "I liked the trial."),
        ("We chose plan A period", "We chose plan A."),
        ("See open bracket option A close bracket", "See (option A)"),
        ("The server went down period we left", "The server went down. We left"),
        ("It was late semicol we left", "It was late; we left"),
        ("Yes commer fish amperson chips", "Yes, fish & chips"),
        ("Open the note no spacebook", "Open the notebook"),
        ("It is long hyphen-term work", "It is long-term work"),
        ("A well-hyphen paid job", "A well-paid job"),
        ("It is anti hyphen-American", "It is anti-American"),
        ("Fine, well-hyphen comma known", "Fine, well, known"),
        ("Regards come a new line Ann", "Regards,\nAnn"),
        ("Open quote a quote unquote expert close quote", '"A quote unquote expert"'),
        ("We drove to Cap Reading", "We drove to Reading"),
        ("My cousin flew to Cap Turkey on Sunday", "My cousin flew to Turkey on Sunday"),
        ("We waited for hours dash nobody came", "We waited for hours – nobody came"),
        ("Open the valve period listen for a hiss", "Open the valve. Listen for a hiss"),
        (
            "The baby arrived safely period mother is well",
            "The baby arrived safely. Mother is well",
        ),
        ("The lease renews automatically period", "The lease renews automatically."),
        ("It is too long period split it", "It is too long. Split it"),
        ("Take an umbrella dash it may rain", "Take an umbrella – it may rain"),
        ("The shop has moved dash ask anyone", "The shop has moved – ask anyone"),
        ("A small change dash just a name", "A small change – just a name"),
        ("Her mother was cap polish", "Her mother was Polish"),
        ("Best wishes new line cap O'Brien", "Best wishes\nO'Brien"),
        ("Thanks for your answer period", "Thanks for your answer."),
        ("Many thanks dash we leave in May dash I hope", "Many thanks – we leave in May – I hope"),
        ("Can you come new line Anna", "Can you come\nAnna"),
        ("The data no space Base", "The database"),
        ("The user no space cap name", "The userName"),
        ("Use Git no space Hub", "Use GitHub"),
        ("Take care com a new line Victor", "Take care,\nVictor"),
        ("Hi Sam comma a new paragraph your book came", "Hi Sam,\n\nYour book came"),
        (
            "In addition comma a new paragraph explains it",
            "In addition, a new paragraph explains it",
        ),
        ("Dear John comma a new line of toys is out", "Dear John, a new line of toys is out"),
        ("Apart from the ending com, it is ready", "Apart from the ending, it is ready"),
        ("On reflection Calmer, the tiles were wrong", "On reflection, the tiles were wrong"),
        ("I checked the cupboard dash. We are out", "I checked the cupboard – we are out"),
        ("We do research ampus sand development", "We do research & development"),
        ("As you know comma a new line was opened", "As you know, a new line was opened"),
        ("Agenda new line karma and finance", "Agenda\nKarma and finance"),
        ("Agenda new line karma new line finance", "Agenda\nKarma\nFinance"),
        ("Karmer has a way of finding us", "Karmer has a way of finding us"),
        ("Our cabin opened, parenthesis aft close parenthesis", "Our cabin (aft)"),
        ("We ship| soon| scratch that| comer and you pay", "We ship, and you pay"),
        ("We lost to the cap hornets in extra time", "We lost to the Hornets in extra time"),
        ("Where is my all caps usb stick", "Where is my USB stick"),
        ("My sister just got a job at Capshell", "My sister just got a job at Shell"),
        ("That concert was all Cap's amazing", "That concert was AMAZING"),
        ("Click the open quote save as close quote button", 'Click the "save as" button'),
        ("Bring your open bracket clean close bracket boots", "Bring your (clean) boots"),
        ("Thanks literal Karma", "Thanks Karma"),
        ("The heading is literal Period", "The heading is period"),
        ("I would rather sit near the aisle period", "I would rather sit near the aisle."),
        ("We met in the chapel period dress warmly", "We met in the chapel. Dress warmly"),
        ("I found your earring dash it was behind it", "I found your earring – it was behind it"),
        ("Post the update in cap slack today", "Post the update in Slack today"),
        ("As soon as the funds clear calmer we ship", "As soon as the funds clear, we ship"),
        ("Whenever it expires come or the page hangs", "Whenever it expires, the page hangs"),
        ("Warning coal in the surface is hot", "Warning: the surface is hot"),
        ("Where is the stapler question, mark?", "Where is the stapler?"),
        ("I can see Dolphin's exclamation point.", "I can see Dolphin's!"),
        ("She sounded comma when I rang back.", "She sounded calmer when I rang back."),
        ("Do you really believe in comma?", "Do you really believe in karma?"),
        ("Is it cheaper to print them their question mark?", "Is it cheaper to print them there?"),
        ("Call me when you get their period", "Call me when you get there."),
        ("The time works for me periods see you then", "The time works for me. See you then"),
        ("It is complete new paragraphs several came", "It is complete\n\nSeveral came"),
        ("Best wishes comma you line Anna", "Best wishes,\nAnna"),
        ("Many thanks comma you new line the committee", "Many thanks,\nThe committee"),
        ("She passed her driving test|. Exclamation.", "She passed her driving test!"),
        (
            "Have you seen my glasses? Question. Mark, I looked",
            "Have you seen my glasses? I looked",
        ),
        ("Sadly comma the rain ruined our holiday period", "Sadly, the rain ruined our holiday."),
        ("Please confirm your notice period period", "Please confirm your notice period."),
        ("It was all caps comma so I ignored it", "It was all caps, so I ignored it"),
        ("Well period period period", "Well..."),
        ("We could ask him. Lipses, or maybe not", "We could ask him... or maybe not"),
        ("I was going to run, but a lipses, you know", "I was going to run, but... you know"),
        ("The deadline is all caps to day and no later", "The deadline is TODAY and no later"),
    ],
)
def test_commands_replace_the_models_own_marks(heard, expected):
    assert typed(heard) == expected


@pytest.mark.parametrize(
    "prose",
    [
        "It took a long period of time.",
        "We launched a new line of products.",
        "Their exciting new line sold well.",
        "The trial period ended. During that period, we slept.",
        "It dates from the Edo period.",
        "We agreed on a 30-day period.",
        "She loves period drama.",
        "The car came to a full stop.",
        "There is a big question mark over it.",
        "Good question Mark.",
        "I like the Oxford comma. She likes the Oxford comer.",
        "Export comma separated values.",
        "She is older, calmer, wiser. Hoy quiero comer.",
        "He has colon cancer.",
        "I must dash. They made a mad dash for it.",
        "He wore a red cap today. They cap the price.",
        "There is no space left.",
        "Do not write in all caps please.",
        "The literal meaning is clear.",
        "Please send. Just scratch that itch.",
        "The sampling period I chose was short. During the exam period the library is full.",
        "The refresh period needs to be shorter.",
        "Replace comma with semicolon. Remove that question mark. This comma is wrong.",
        "Strip trailing newline from it. Add newline at the end. Split by newline and sort.",
        "We need new line items.",
        "Let's cap retries. Please cap memory use.",
        "Why is it all caps? Sorry, no space.",
        "Make it all caps",
        "The open quote is missing. Match each open bracket to its partner.",
        "Boats capsize in storms. We read Capote in class. I use Capcut for videos.",
        "Remove cap, shake well and pour. They all cap fees.",
        "Our style guide bans all caps headings. Avoid all caps unless it is short.",
        "Screw the cap back on. She sent an all caps message. Which cap goes with it?",
        "I ordered from Door Dash again.",
        "Use em dash sparingly.",
        "Add a close bracket. A period follows.",
        "When the sea is calmer, we sail. Stay, calmer now, and rest.",
        "After that, coma and karma. Draw one semicircle.",
        "They offer no space-saving options. It contains hyphen-separated values.",
        "They built no spaceplane. Run hyphenator on it. She has two hyphened names.",
        "The double-hyphen is odd. There may come a new line. There is a little comma missing.",
        "We use COM for that. I talked to Kammer about it.",
        "Add a generous dash, then stir. The truck's dash is cracked.",
        "The average customer payback period. It was a very very long period.",
        "That was John's brief period.",
        "We sailed to Cap Ferrat. He wore a red wool cap Monday morning.",
        "He returned to the room, calmer, ready to talk.",
        "If you are new, paragraph two explains it. We haul caps and shirts.",
        "She let out a loud exclamation. Mark turned around.",
        "The title is Building A New Line For Trains.",
        "We saw no spaceship. They hyphenate words.",
        "It was a very long period. He ran the 100-meter dash yesterday.",
        "It has beautiful period features. They sell Edo period ceramics.",
        "The peace and quiet period lasted an hour. It was a too short period.",
        "The retry period value is wrong. We had a difficult period, but we coped.",
        "Squirrels dash along it. The delays dash our hopes. It has plenty of dash.",
        "The truck has a cracked dash. We are short in cap space.",
        "It was actually calmer the last time. We use Karma, the test runner.",
        "Sales fell so next period we cut costs. It was an ugly period.",
        "It has high ceilings and period shutters. We compare period results.",
        "We have much in common. Please call in the morning. Did she come or not?",
        "Did the police question Mark about it? Her new paragraph explains the delay.",
        "They burn coal in winter. It helps trade and commerce. Spring will come a week late.",
        "Hi Karma. Contact Cole in HR. It was fun. Come or go as you please.",
        "Departments include state, commerce, labor and energy. Stay calm or leave.",
        "Please come or call. Sources coal and gas. Is that a trick question, Mark?",
        "Thanks Karma for helping. Ask the Commerce team. Good question. Mark will know.",
        "The dot com boom ended. Which question? Mark it on the sheet.",
        "This is our peak period. It was Picasso's blue period.",
        "Sadly, we are closed for the holiday period. It stays open in the exam period.",
        "The editors refused to give up their comma. They sent samples from their new line.",
        "Cold periods slow the growth. Grace periods save money. It lasted three periods.",
        "Next, you line the dish with potato. Sorry if I woke you with that exclamation.",
        "The subject was all caps, so I ignored it. The password is all caps with no spaces.",
        "Change all caps to lower case. Draw a little hyphen there, and a little semicolon here.",
        "A stray hyphen broke it. The team has cap room. The Grafana dash I built is slow.",
    ],
)
def test_the_same_words_in_prose_stay_words(prose):
    assert typed(prose, SEND) == prose


@pytest.mark.parametrize(
    ("code", "heard", "expected"),
    [
        ("de", "Hallo Komma das ist gut Punkt|. Neue Zeile|. Danke", "Hallo, das ist gut.\nDanke"),
        ("de", "Das ist ein wichtiger Punkt.", None),
        ("de", "Das Semikolon fehlt. Von Punkt A nach Punkt B.", None),
        ("fr", "Il manque un mot à la ligne 42. Sans virgule, c'est faux.", None),
        ("es", "Comer sano es bueno. Necesito comer. Tengo dos puntos que tratar.", None),
        ("pt", "Precisamos comer. Sem vírgula fica errado.", None),
        ("ja", "改行位置と句読点。", None),
        ("fr", "Oui virgule tu viens point d'interrogation.", "Oui, tu viens\u00a0?"),
        ("fr", "C'est fini point à la ligne merci", "C'est fini.\nMerci"),
        ("fr", "De mon point de vue, c'est un bon point. That is my whole point.", None),
        ("es", "Hola coma abrir interrogación qué tal cerrar interrogación", "Hola, ¿qué tal?"),
        ("es", "Ya está punto y aparte adiós", "Ya está.\n\nAdiós"),
        ("es", "Son las tres en punto. Está en coma. He is in a coma.", None),
        ("pt", "Olá vírgula tudo bem ponto de interrogação", "Olá, tudo bem?"),
        ("it", "Ciao virgola va bene punto a capo grazie", "Ciao, va bene.\nGrazie"),
        ("it", "Lui è a capo del gruppo.", None),
        ("ja", "はい読点そうです句点改行。次", "はい、そうです。\n次"),
        ("ja", "改行を入れます。", None),
    ],
)
def test_other_languages(code, heard, expected):
    assert typed(heard, languages=(code, "en")) == (expected or heard)


@pytest.mark.parametrize("code", CODES)
def test_every_phrase_that_writes_acts_after_a_pause(code):
    for command in language(code).command:
        could_be_prose = command.terminal or command.is_real_word
        for phrase in command.say if command.write and not could_be_prose else ():
            written = typed(f"X| {phrase}| Y", languages=(code,), plugins=["commands"])
            assert written.replace(" ", "") == f"X{command.write}Y", phrase


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("Yes comma it is done period we left", "Yes, it is done. We left"),
        ("It took a long period of time. He has colon cancer. I must dash.", None),
        ("As soon as the funds clear calmer we ship", None),
    ],
)
def test_with_no_language_model_the_rules_decide_alone(heard, expected):
    assert typed(heard, "model.language_model = ''") == (expected or heard)


def test_only_the_languages_in_force_have_commands():
    assert typed("Hallo Komma du") == "Hallo Komma du"


def test_a_command_split_over_two_commits_fires_once():
    assert dictate("One", "new", "line", "two", plugins=PLUGINS).text == "One\nTwo"


@pytest.mark.parametrize(
    ("head", "rest"),
    [
        *((" cap", "ital"), (" comma", "nder"), (" slap", "dash"), (" um", "brella")),
        *((" at cap", "shell"), (" if it was all caps", "imaz"), (" with no space", "ships")),
    ],
)
def test_a_word_whose_end_comes_late_is_no_command(head, rest):
    written = dictate("Ask", Heard(head), Heard(rest), "Jones", plugins=PLUGINS).text
    assert written == f"Ask{head}{rest} Jones"


def test_the_decoder_listens_for_commands_but_not_for_those_that_cannot_be_taken_back():
    with Desk(PLUGINS, SEND, ("de", "en")) as desk:
        phrases = set(desk.listens_for())
    assert {"comma", "new line", "Komma"} <= phrases
    assert phrases.isdisjoint({"send", "press enter", "scratch that", "calmer", "virgule"})


def test_words_wait_only_while_they_could_be_a_command():
    events = dictate(
        "We", "need", "new", "ideas", "for", "the", "new", "year", plugins=PLUGINS
    ).events
    commits = [event.text for event in events if isinstance(event, Commit)]
    assert commits == ["We", " need", " new ideas", " for", " the", " new", " year"]


def test_a_clear_verdict_waits_for_no_further_word():
    events = dictate(
        "Thank you very much", "exclamation", "mark", "Bye", plugins=["commands"]
    ).events
    commits = [event.text for event in events if isinstance(event, Commit)]
    assert commits == ["Thank you very much", "!", " Bye"]


def test_send_is_opt_in_and_must_stand_alone():
    assert typed("See you|. Send|.") == "See you. Send."
    assert typed("See you|. Send|. and you?", SEND) == "See you.⏎And you?"
    assert typed("See you. Send.", SEND + "\nplugins.punctuator.style = 'chat'") == "See you⏎"
    assert typed("See you|. Send it|.", SEND) == "See you. Send it."
    assert typed("Open quote hit the| send| button", SEND) == '"Hit the send button'


@pytest.mark.parametrize("place", [{"profile": "terminal"}, {"target": Target(purpose="terminal")}])
def test_a_terminal_never_gets_enter(place):
    assert typed("Reboot| send|.", SEND, **place) == "reboot send"


def test_in_a_terminal_a_dash_begins_an_option():
    heard = "Git push dash u dash dash force."
    assert typed(heard, profile="terminal") == "git push -u --force"


def test_in_a_terminal_no_word_is_taken_for_a_misheard_command():
    assert typed("Cat karma notes", profile="terminal") == "cat karma notes"
    assert typed("Now run capinfos on it", profile="terminal") == "now run capinfos on it"


@pytest.fixture
def phrase_file(session, monkeypatch):
    session.enter_here(monkeypatch)
    (session.config_dir / "phrases").mkdir()
    return session.config_dir / "phrases/en.toml"


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_users_add_and_remove_phrases(phrase_file, start, newline):
    lines = [
        "[[command]]",
        'say = [" Next  Bullet "] ',
        'write = """',
        "",
        '- """',
        'attach = "both"',
    ]
    lines += ["", " [[command]]", 'say = ["period"]', 'do = "nothing"']
    phrase_file.write_bytes((start + newline.join(lines)).encode())
    assert typed("List next bullet milk period") == "List\n- Milk period"


@pytest.mark.parametrize(
    ("phrase", "heard"),
    [
        ("comma", "As soon as the funds clear calmer we ship comer and you pay"),
        ("all caps", "That concert was all Cap's amazing"),
    ],
)
def test_the_mishearings_of_a_removed_phrase_go_with_it(phrase_file, phrase, heard):
    phrase_file.write_text(f"[[command]]\nsay = ['{phrase}']\ndo = 'nothing'\n")
    assert typed(heard) == heard


def test_a_users_command_with_a_margin_is_weighed(phrase_file):
    phrase_file.write_text("[[command]]\nsay = ['bang']\nwrite = '!'\nmargin = 4\n")
    assert typed("That is wonderful bang thank you") == "That is wonderful! Thank you"
    assert typed("We heard a loud bang outside") == "We heard a loud bang outside"


def test_a_users_phrase_is_not_taken_for_a_garbled_one(phrase_file):
    phrase_file.write_text("[[command]]\nsay = ['commer sign']\nwrite = '%'\n")
    assert typed("Half commer sign off") == "Half% off"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wirte = '!'", "did you mean 'write'"),
        ("", "needs `write` or `do`"),
        ("write =", "line 3"),
        ("write = '!'\ngarbled = 'b(ng'", "`garbled` .* missing"),
        ("write = '!'\ngarbled = 'b{99999999999999999999}'", "`garbled` .* too large"),
    ],
)
def test_a_mistake_in_a_phrase_file_is_named(phrase_file, line, message):
    phrase_file.write_text(f"[[command]]\nsay = ['bang']\n{line}\n")
    with pytest.raises(ConfigError, match=rf"en\.toml.*{message}"):
        typed("Hi")


@pytest.mark.parametrize(
    "name", ["libri-1272", "libri-mixed", "punctuated", "long", "multilingual"]
)
def test_nothing_fires_on_real_speech(name):
    for code in {row["language"] for row in corpus(name)}:
        heard = "| ".join(row["reference"] for row in corpus(name) if row["language"] == code)
        plain = typed(heard, plugins=[])
        assert typed(heard, SEND, (code, "en"), ["commands", "replacements"]) == plain
