from pbem.engine.reading import Line, Reading, lines_of, read_lines


def read_styles(lines):
    """Like a plug-in's reader, it leaves `taken` empty. The last style under a heading counts."""
    reading, heading = Reading(), ""
    for line in lines:
        if line.text.startswith("GAME"):
            heading = line.text
        elif line.text == "STYLE=":
            reading.error(line.number, "Give a style.")
        elif line.text.startswith("STYLE="):
            reading.value = (reading.value or {}) | {heading: line.text}
    return reading


def test_the_lines_that_a_silent_reader_needs_are_worked_out():
    mail = "Hello\nSTYLE=a\nSTYLE=b\n\nGAME 2\npull hard\nSTYLE=c\nSTYLE=\nGAME 3\nBye"
    assert read_lines(read_styles, lines_of(mail)).taken == {3, 5, 7, 8}
    assert read_lines(read_styles, lines_of("Hello\nBye")).taken == set()


def test_a_long_mail_is_not_read_once_for_each_line():
    calls = []
    lines = lines_of("chat\n" * 500 + "STYLE=a\n" + "chat\n" * 500)
    assert read_lines(lambda some: calls.append(1) or read_styles(some), lines).taken == {501}
    assert len(calls) < 25


def test_a_reader_that_fills_in_taken_is_run_once():
    answers = [Reading("orders", taken={2})]
    assert read_lines(lambda _: answers.pop(), lines_of("a\nb\nc")).taken == {2}


def test_only_words_that_say_something_on_a_taken_line_are_passed_over():
    reading = Reading(taken={1})
    for number, words in [(1, "My orders:"), (1, " not in a cage, "), (2, "Hello"), (1, "!")]:
        reading.pass_over(number, words)
    assert reading.passed_over == [Line(1, "not in a cage")]
