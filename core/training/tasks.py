"""Every model's task, by name."""

from ..runtime.cards import ModelName
from .close_up_task import CloseUpTask
from .detector_task import DetectorTask
from .handwriting_task import HandwritingTask
from .reader_task import HeadsTask, PatchTask, ReaderTask
from .task import Task

_TASKS: tuple[type[Task], ...] = (
    DetectorTask,
    ReaderTask,
    PatchTask,
    HeadsTask,
    HandwritingTask,
    CloseUpTask,
)
TASKS: dict[ModelName, type[Task]] = {task.name: task for task in _TASKS}
