import pytest

from tests.text.typed import typed


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("It cost twenty five dollars and fifty cents.", "It cost $25.50."),
        ("Pay three hundred euros and go, up twelve per cent.", "Pay €300 and go, up 12%."),
        ("We sold four hundred and twelve, then fifty thousand.", "We sold 412, then 50,000."),
        ("Version three point one four has twenty-five bugs.", "Version 3.14 has 25 bugs."),
        ("About one point five million people", "About 1.5 million people"),
        ("In nineteen ninety five and twenty twenty-seven", "In 1995 and 2027"),
        ("On March third, or the twenty first of June.", "On March 3rd, or the 21st of June."),
        ("At three thirty p m, or 6.15 p.m.", "At 3:30 p.m., or 6:15 p.m."),
        ("At 3.30 P. M. Then at 6 15 p.m. sharp", "At 3:30 p.m. Then at 6:15 p.m. sharp"),
        ("Call five five five oh one two three now", "Call 5550123 now"),
        ("Write to John. Smith at example.com today.", "Write to john.smith@example.com today."),
        ("Email mary dot jones at my-firm dot co dot uk", "Email mary.jones@my-firm.co.uk"),
        ("My address is Anna at gmail dotcom.", "My address is anna@gmail.com."),
        ("Try bob at outlook.com first", "Try bob@outlook.com first"),
        ("See example dot org slash docs slash index.", "See example.org/docs/index."),
        ("Go to www dot example dot de now", "Go to www.example.de now"),
        ("Open https colon slash slash github dot com", "Open https://github.com"),
        ("Open https colon/github.com.", "Open https://github.com."),
    ],
)
def test_what_is_spelt_out_is_written_as_a_typist_would(heard, expected):
    assert typed(heard) == expected


@pytest.mark.parametrize(
    "prose",
    [
        "One of them took one or two days, for twenty years.",
        "A hundred and fifty came first, and a thousand second.",
        "Two million three hundred thousand people.",
        "Set a twenty second timeout. May one ask why?",
        "Testing one two three, five five five. Oh one more.",
        "At one point all of us had $42, 3.14, 007, 100000 and 555-123-4567.",
        "Look at example.com, or find us at gmail.com.",
        "The dot com bubble made them slash prices.",
        "Send it to Anna at noon. Write to Bob. He is in.",
    ],
)
def test_prose_is_left_alone(prose):
    assert typed(prose) == prose


@pytest.mark.parametrize(
    ("code", "heard", "expected"),
    [
        ("fr", "Un logement neuf à quatre-vingt-dix euros", "Un logement neuf à 90\u00a0€"),
        ("fr", "Il y a trois virgule cinq pour cent", "Il y a 3,5\u00a0%"),
        ("de", "Ein Haus mit einundzwanzig Zimmern", "Ein Haus mit 21 Zimmern"),
        ("es", "Hay treinta y dos y una más", "Hay treinta y dos y una más"),
        ("es", "Hay treinta y dos casas", "Hay 32 casas"),
        ("pt", "Um aumento de dez por cento", "Um aumento de 10%"),
        ("it", "Tu sei qui da ventitré giorni", "Tu sei qui da 23 giorni"),
    ],
)
def test_other_languages(code, heard, expected):
    assert typed(heard, languages=(code, "en")) == expected
