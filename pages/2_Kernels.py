"""The Kernels page: PAN++, a step at a time."""

from ui.page import set_up
from ui.steps import kernel_steps
from ui.steps.bench import Bench

lafita = set_up(
    "Kernels",
    "Words that touch merge in a plain text mask. **PAN++** also predicts each word's shrunken "
    "kernel, and grows the kernels until they fill the text.",
)
bench = Bench(lafita, "pan", kernel_steps.values)
bench.show_outputs(kernel_steps.OUTPUTS)
bench.show_steps(kernel_steps.STEPS)
