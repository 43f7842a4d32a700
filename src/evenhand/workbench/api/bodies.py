"""What the bodies of all requests have in common."""

from pydantic import BaseModel, ConfigDict


class Body(BaseModel):
    # A misspelt option would otherwise be ignored, and the answer trusted.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
