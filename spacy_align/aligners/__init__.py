"""Takes two sentences, and gives the probability of each link, the links, and a similarity.

Read `two_stage.py` first, which is the 2015 paper; `rules/` is that of 2014. Importing an aligner's
file registers it.
"""

from ..learning import Weights
from .cells import NEITHER, POSSIBLE, SURE, Cells
from .contextual import Contextual
from .learners.cell_network import Network
from .learners.logistic import Logistic
from .protocol import Aligner, Decision, Gold, Options
from .rules import Rules
from .two_stage import TwoStage
