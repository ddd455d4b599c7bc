"""From a sequence to its precedents and predicted conditions."""

from spreccc_ui import predict
from spreccc_ui.page import page

with page("Predict") as bank:
    construct = predict.choose_construct(bank)
    if construct:
        predict.show_construct(construct)
        prediction = predict.run_model(bank, construct)
        predict.show_neighbours(prediction)
        predict.show_chemicals(prediction)
        predict.show_densities(prediction)
