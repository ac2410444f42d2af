"""The short stop list of the 2014 aligner. spaCy's also holds words such as "make" and "first"."""

_PRONOUNS = """i me my myself we our ours ourselves you your yours yourself yourselves he him his
himself she her hers herself it its itself they them their theirs themselves what which who whom"""
_DETERMINERS = "this that these those a an the all any both each few more most other some such no"
_VERBS = "am is are was were be been being have has had having do does did doing can will should"
_CONNECTIVES = """and but if or because as until while nor of at by for with about against between
into through during before after above below to from up down in out on off over under than"""
_ADVERBS = """again further then once here there when where why how not only own same so too very
just now s t don"""

STOP_WORDS = frozenset(f"{_PRONOUNS} {_DETERMINERS} {_VERBS} {_CONNECTIVES} {_ADVERBS}".split())
CLITICS = frozenset({"'s", "'d", "'ll", "'re", "'ve", "'m", "n't"})
