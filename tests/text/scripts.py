"""Spoken scripts for synthetic voices, and how to tell whether their commands acted.

Each line is what is said, `=>`, and what should be written. `|` is a pause of one second, `¶` a
line break and `⏎` the Enter key. Braces hold the result of each command.
"""
# ruff: noqa: E501

import difflib
import re

import numpy as np

from tests.support.speech import spoken

# What the model made of these decided the decoder's allowances and the words of the phrase files.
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

# Used for nothing but the reported figure.
HELD_OUT = """
Dear Margaret comma thank you for the flowers period => Dear Margaret{,} thank you for the flowers{.}
Before you leave comma switch off the heating => Before you leave{,} switch off the heating.
If the price drops, comma, we should buy two. => If the price drops{,} we should buy two.
Unfortunately comma the hotel is full period => Unfortunately{,} the hotel is full{.}
She packed shirts comma socks comma and a towel => She packed shirts{,} socks{,} and a towel.
On second thought. | Comma. | Leave it as it is. => On second thought{,} leave it as it is.
No comma I have not read it yet full stop => No{,} I have not read it yet{.}
Once the paint is dry comma hang the pictures full stop => Once the paint is dry{,} hang the pictures{.}
The meeting ran long period we missed the train period => The meeting ran long{.} We missed the train{.}
I have signed both copies, period. They are on your desk. => I have signed both copies{.} They are on your desk.
Everything is backed up. | Period. => Everything is backed up{.}
We can talk about it tomorrow period => We can talk about it tomorrow{.}
The printer is out of paper full stop please order more full stop => The printer is out of paper{.} Please order more{.}
My flight lands at night, full stop. Do not wait up. => My flight lands at night{.} Do not wait up.
That will be enough. | Full stop. => That will be enough{.}
Could you check the invoice question mark => Could you check the invoice{?}
What time does the library open, question mark. => What time does the library open{?}
Are they coming to dinner | question mark. => Are they coming to dinner{?}
Why did the build fail question mark nothing changed period => Why did the build fail{?} Nothing changed{.}
Do you need a lift comma or will you walk question mark => Do you need a lift{,} or will you walk{?}
Congratulations on the new job exclamation mark => Congratulations on the new job{!}
Watch out, exclamation mark. The floor is wet. => Watch out{!} The floor is wet.
We finally did it exclamation point => We finally did it{!}
You have two choices colon pay now or pay later => You have two choices{:} pay now or pay later.
Bring the following, colon, a pen and a notebook. => Bring the following{:} a pen and a notebook.
The reason is simple colon we ran out of money => The reason is simple{:} we ran out of money.
The sun was out semicolon the beach was empty => The sun was out{;} the beach was empty.
I called twice, semicolon, nobody answered. => I called twice{;} nobody answered.
Pick up the dry cleaning new line call the dentist => Pick up the dry cleaning{¶}Call the dentist.
Flour. | New line. | Butter. | New line. | Sugar. => Flour.{¶}Butter.{¶}Sugar.
Check the oil, new line, fill the tank. => Check the oil{¶}Fill the tank.
Yours sincerely comma new line Helen => Yours sincerely{,}{¶}Helen.
See you on Friday period new line love from us all => See you on Friday{.}{¶}Love from us all.
Good afternoon comma new paragraph I am writing about my account => Good afternoon{,}{¶¶}I am writing about my account.
So much for the past. | New paragraph. | The future looks brighter. => So much for the past.{¶¶}The future looks brighter.
Sales went up full stop new paragraph costs went down => Sales went up{.}{¶¶}Costs went down.
This ends the summary, new paragraph, details follow. => This ends the summary{¶¶}Details follow.
The note said open quote back in an hour close quote => The note said {"}back in an hour{"}.
He whispered, open quote, follow me, close quote, and ran. => He whispered, {"}follow me{"} and ran.
Our motto is. | Open quote. | Keep it simple. | Close quote. => Our motto is. {"}Keep it simple{"}.
The poster reads open quotation everyone is welcome close quotation => The poster reads {"}everyone is welcome{"}.
The manager open parenthesis who is away close parenthesis must agree => The manager {(}who is away{)} must agree.
Add some salt, open parenthesis, not too much, close parenthesis. => Add some salt {(}not too much{)}.
The old bridge open bracket built in stone close bracket still stands => The old bridge {(}built in stone{)} still stands.
Wear boots, open bracket, it may snow, close bracket. => Wear boots {(}it may snow{)}.
Ask your doctor open paren or a nurse close paren first => Ask your doctor {(}or a nurse{)} first.
They bought a second hyphen hand car => They bought a second{-}hand car.
It was a last hyphen minute change => It was a last{-}minute change.
We waited for hours dash nobody came => We waited for hours {–} nobody came.
It might work, dash, it might not. => It might work {–} it might not.
And then, ellipsis, silence. => And then{...} silence.
We stayed near cap bath last summer => We stayed near {Bath} last summer.
I asked cap rose about it => I asked {Rose} about it.
That was all caps really loud => That was {REALLY} loud.
Please reply all caps today => Please reply {TODAY}.
Type your pass no space word again => Type your {password} again.
We use black no space board paint => We use {blackboard} paint.
She forgot one literal colon in the title => She forgot one {colon} in the title.
Then add literal new line at the end => Then add {new line} at the end.
Choose yes forward slash no => Choose yes{/}no.
We sell fish ampersand chips => We sell fish {&} chips.
The keys are in the drawer. | The top one. | Scratch that. => The keys are in the drawer.{}
Meet me at the station. | Scratch that. | Meet me at the office. => {}Meet me at the office.
I like the design. | It is bold. | Perhaps too bold. | Scratch that. | Scratch that. => I like the design.{}{}
I will call you back. | Send. => I will call you back.{⏎}
The files are attached. | Press enter. => The files are attached.{⏎}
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
