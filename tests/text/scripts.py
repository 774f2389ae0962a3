"""Spoken scripts for synthetic voices, and how to tell whether their commands acted.

Each line is what is said, `=>`, and what should be written. `|` is a pause of one second, `¶` a
line break and `⏎` the Enter key. Braces hold the result of each command.
"""
# ruff: noqa: E501

import difflib
import re

import numpy as np

from tests.support.speech import spoken

# What the model wrote for these decided which words the phrase files match.
TUNING = """
Hello Peter comma how are you question mark => Hello Peter{,} how are you{?}
If it rains, comma, we stay home, period. => If it rains{,} we stay home{.}
I went to the store period then I came home period => I went to the store{.} Then I came home{.}
Thanks | comma | see you later | period => Thanks{,} see you later{.}
Is it ready | question mark => Is it ready{?}
Dear team comma new line thanks for the report full stop => Dear team{,}{¶}Thanks for the report{.}
That is all. New paragraph. Best wishes. => That is all.{¶¶}Best wishes.
We need three things colon milk comma eggs and bread => We need three things{:} milk{,} eggs and bread.
It was late, semicolon, we went home. => It was late{;} we went home.
What a day exclamation mark => What a day{!}
We won the game, exclamation point. => We won the game{!}
She said open quote come here close quote and left => She said {"}come here{"} and left.
He wrote, open quote, never again, close quote. => He wrote, {"}never again{"}.
They call it | open quote | the big one | close quote => They call it {"}the big one{"}.
The price open parenthesis with tax close parenthesis is high => The price {(}with tax{)} is high.
Bring a coat, open bracket, a warm one, close bracket. => Bring a coat {(}a warm one{)}.
Call me, open paren, after lunch, close paren. => Call me {(}after lunch{)}.
It is a well hyphen known fact => It is a well{-}known fact.
We could stay dash or we could go => We could stay {–} or we could go.
I wonder, ellipsis, maybe not. => I wonder{...} maybe not.
I work for cap apple now => I work for {Apple} now.
This is all caps urgent => This is {URGENT}.
Visit our web no space site today => Visit our {website} today.
Please type literal comma here => Please type {comma} here.
The meeting is on Monday. | Bring your lunch. | Scratch that. => The meeting is on Monday.{}
See you soon. | Send. => See you soon.{⏎}
I am on my way. | Press enter. => I am on my way.{⏎}
First item | new line | second item | new line | third item => First item{¶}Second item{¶}Third item.
Good morning comma I hope you slept well period => Good morning{,} I hope you slept well{.}
When you arrive, comma, call the front desk. => When you arrive{,} call the front desk.
Can we move the meeting question mark => Can we move the meeting{?}
Did the tests pass, question mark. => Did the tests pass{?}
The train was late again full stop => The train was late again{.}
We shipped it yesterday, period. Nobody complained. => We shipped it yesterday{.} Nobody complained.
Please sign the form period I will collect it later => Please sign the form{.} I will collect it later.
Happy birthday exclamation mark => Happy birthday{!}
That was a great talk exclamation point => That was a great talk{!}
Here is the plan colon we leave early => Here is the plan{:} we leave early.
Remember this rule, colon, never guess. => Remember this rule{:} never guess.
Some like tea semicolon others like coffee => Some like tea{;} others like coffee.
Hi everyone comma new paragraph the office is closed => Hi everyone{,}{¶¶}The office is closed.
Kind regards comma new line Susan => Kind regards{,}{¶}Susan.
Buy some bread new line wash the car => Buy some bread{¶}Wash the car.
The first part is done. | New paragraph. | Now for the second. => The first part is done.{¶¶}Now for the second.
Apples | new line | oranges => Apples{¶}Oranges.
However | comma | the budget is small => However{,} the budget is small.
We are finished | full stop => We are finished{.}
Where did you park | question mark => Where did you park{?}
The sign says open quote keep out close quote => The sign says {"}keep out{"}.
My mother said open quote be careful close quote and smiled => My mother said {"}be careful{"} and smiled.
The title is, open quote, winter light, close quote. => The title is {"}winter light{"}.
My brother open parenthesis the older one close parenthesis is here => My brother {(}the older one{)} is here.
The results, open parenthesis, see below, close parenthesis, look good. => The results {(}see below{)} look good.
Take the bus open bracket not the train close bracket => Take the bus {(}not the train{)}.
We need a long hyphen term plan => We need a long{-}term plan.
It was cheap dash almost free => It was cheap {–} almost free.
We drove to cap reading yesterday => We drove to {Reading} yesterday.
Please do all caps not touch it => Please do {NOT} touch it.
Open the note no space book => Open the {notebook}.
He forgot to write literal question mark there => He forgot to write {question mark} there.
I will be there at noon. | Maybe earlier. | Scratch that. => I will be there at noon.{}
Order the blue one. | Scratch that. | Order the red one. => {}Order the red one.
Thanks for your help. | It was useful. | Very useful. | Scratch that. | Scratch that. => Thanks for your help.{}{}
That sounds good to me. | Send. => That sounds good to me.{⏎}
I bought pens comma paper comma and glue period => I bought pens{,} paper{,} and glue{.}
Yes comma that works for me full stop new line thank you => Yes{,} that works for me{.}{¶}Thank you.
Are you sure question mark I am not period => Are you sure{?} I am not{.}
Stop, exclamation mark. The road is closed, full stop. => Stop{!} The road is closed{.}
"""

# Used for nothing but the reported figure.
HELD_OUT = """
Good evening comma the doors are locked period => Good evening{,} the doors are locked{.}
After the break, comma, we will vote. => After the break{,} we will vote.
Have you seen my keys question mark => Have you seen my keys{?}
Is the server running, question mark. => Is the server running{?}
The parcel arrived this morning full stop => The parcel arrived this morning{.}
I fixed the bug, period. The build is green. => I fixed the bug{.} The build is green.
Please water the plants period we are back on Sunday => Please water the plants{.} We are back on Sunday.
Well done exclamation mark => Well done{!}
I passed the exam exclamation point => I passed the exam{!}
There is one problem colon nobody has time => There is one problem{:} nobody has time.
Note the date, colon, next Friday. => Note the date{:} next Friday.
The shop was shut semicolon we walked back => The shop was shut{;} we walked back.
Hello again comma new paragraph your order has shipped => Hello again{,}{¶¶}Your order has shipped.
Many thanks comma new line Robert => Many thanks{,}{¶}Robert.
Feed the cat new line lock the door => Feed the cat{¶}Lock the door.
That covers the budget. | New paragraph. | Next is hiring. => That covers the budget.{¶¶}Next is hiring.
Two tickets | new line | one hotel room => Two tickets{¶}One hotel room.
In the meantime | comma | keep the receipts => In the meantime{,} keep the receipts.
Nothing else has changed | full stop => Nothing else has changed{.}
Who has the report | question mark => Who has the report{?}
The label says open quotation handle with care close quotation => The label says {"}handle with care{"}.
The driver shouted open quote hold on close quote and turned => The driver shouted {"}hold on{"} and turned.
Her reply was, open quotation, not today, close quotation. => Her reply was {"}not today{"}.
Our teacher open parenthesis the tall one close parenthesis has left => Our teacher {(}the tall one{)} has left.
The figures, open bracket, from last year, close bracket, are wrong. => The figures {(}from last year{)} are wrong.
She has a part hyphen time job => She has a part{-}time job.
He was tired dash very tired => He was tired {–} very tired.
My phone runs cap android today => My phone runs {Android} today.
You must all caps never do that => You must {NEVER} do that.
Check the data no space base => Check the {database}.
Now spell literal semicolon for me => Now spell {semicolon} for me.
Lunch is at the usual place. | Do not be late. | Scratch that. => Lunch is at the usual place.{}
Book a table for two. | Scratch that. | Book a table for four. => {}Book a table for four.
I agree with you. | Send. => I agree with you.{⏎}
We visited Rome comma Paris comma and London period => We visited Rome{,} Paris{,} and London{.}
Sorry comma I missed your call full stop new line talk soon => Sorry{,} I missed your call{.}{¶}Talk soon.
"""

_TOKEN = re.compile(r"[\w']+|\.\.\.|¶+|\S")


def scripts(lines):
    return [tuple(line.split(" => ")) for line in lines.strip().splitlines()]


def recording(said, voice):
    second = np.zeros(16000, np.float32)
    parts = [part for text in said.split(" | ") for part in (second, spoken(text, voice))]
    return np.concatenate([*parts[1:], second[:4000]])


def acted(expected, written):
    """For each command, whether its result is in its place with no stray word beside it."""
    wanted, commands = [], []
    for index, part in enumerate(re.split("[{}]", expected)):
        tokens = _TOKEN.findall(part)
        if index % 2:
            commands.append((len(wanted), tokens))
        wanted += tokens
    got = _TOKEN.findall(written.replace("\n", "¶"))
    lowered = [[token.lower() for token in tokens] for tokens in (wanted, got)]
    place, strays = {}, set()
    for kind, start, end, got_start, got_end in difflib.SequenceMatcher(
        None, *lowered, autojunk=False
    ).get_opcodes():
        if kind == "equal":
            place |= dict(zip(range(start, end), got[got_start:got_end], strict=True))
        elif _letters(got[got_start:got_end]) > _letters(wanted[start:end]) + 2:
            strays |= set(range(start, end + 1))
    return [
        [place.get(start + offset) for offset in range(len(tokens))] == tokens
        and strays.isdisjoint(range(start - (not tokens), start + len(tokens) + 1))
        for start, tokens in commands
    ]


def _letters(tokens):
    return sum(map(str.isalnum, "".join(tokens)))
