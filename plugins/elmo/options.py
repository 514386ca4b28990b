"""The options of training."""

from semshift import Field
from semshift.kit import LessonOptions


class TrainingOptions(LessonOptions):
    epochs: int = Field(4, ge=1, description="Passes of the student over the text.")
    start: str | None = Field(None, description="A compact ELMo to go on from: compact, or a file.")
