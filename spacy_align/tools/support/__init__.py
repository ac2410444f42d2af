"""`support`: reading an answer and its sources, finding evidence, and the page."""
