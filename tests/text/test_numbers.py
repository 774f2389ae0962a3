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
        ("Twenty twenty, on May 3rd twenty twenty", "2020, on May 3rd 2020"),
        ("Ubuntu twenty two point oh four", "Ubuntu 22.04"),
        ("It is a twenty dollar bill", "It is a $20 bill"),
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
        "Several hundred dollars, a few thousand euros, or two and a half thousand dollars.",
        "Point five percent, or five to ten percent, of two dollars fifty.",
        "At one point two people left.",
        "It leaves at nineteen thirty, costs nineteen ninety nine and takes twenty thirty minutes.",
        "Come in twenty thirty minutes.",
        "I have a profile at gmail.com.",
        "The address is available at example.com. Edit setup.py at github.com.",
        "Write to John. Look at example.com.",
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
        ("pt", "Custa dez reais e cinquenta centavos", "Custa R$\u00a010,50"),
        ("pt", "Dois milhões e quinhentos mil reais", "Dois milhões e quinhentos mil reais"),
        ("de", "Es kostet ein paar hundert Euro", "Es kostet ein paar hundert Euro"),
        ("it", "Alle venti trenta", "Alle venti trenta"),
        ("it", "Tu sei qui da ventitré giorni", "Tu sei qui da 23 giorni"),
    ],
)
def test_other_languages(code, heard, expected):
    assert typed(heard, languages=(code, "en")) == expected
