"""A grid of conditions around a hit."""

from spreccc_ui import optimise
from spreccc_ui.page import page

with page("Optimise"):
    if hit := optimise.choose_hit():
        optimise.show_grid(hit)
