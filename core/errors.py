"""The errors that Lafita words for the person who meets them."""


class LafitaError(Exception):
    """A fault in the input or the set-up. The message names the cause and needs no traceback."""


class ImageError(LafitaError):
    """A file that cannot be read as a photo."""


class LanguageModelError(LafitaError):
    """The language step's model cannot be had."""


class ConflictError(LafitaError):
    """An edit to a region that someone else has changed since it was shown."""
