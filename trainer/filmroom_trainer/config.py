from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from .events import RunError


class Data(BaseModel):
    """JSON that Filmroom writes or reads, whose keys are in camel case."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


class Settings(Data):
    model_config = ConfigDict(extra="forbid")

    model: str
    four_bit: bool
    precision: Literal["auto", "bf16", "fp32"]
    device: Literal["auto", "cuda", "cpu"]
    processes: int = Field(ge=1)
    least_gpu_gib: float = Field(ge=0)
    rank: int = Field(ge=1)
    alpha: float = Field(gt=0)
    dropout: float = Field(ge=0, lt=1)
    target_modules: list[str] = Field(min_length=1)
    learning_rate: float = Field(gt=0)
    schedule: Literal["linear", "cosine", "constant"]
    warmup: float = Field(ge=0, lt=1)
    weight_decay: float = Field(ge=0)
    max_grad_norm: float = Field(gt=0)
    accumulation: int = Field(ge=1)
    epochs: int = Field(ge=1)
    max_steps: int | None = Field(default=None, ge=1)
    max_tokens: int = Field(ge=1)
    overlong: Literal["refuse", "skip"]
    gradient_checkpointing: bool
    checkpoint_every: int = Field(ge=1)
    evaluated_samples: int = Field(ge=0)
    generated_replies: int = Field(ge=0)
    max_reply_tokens: int = Field(ge=1)
    seed: int


class DatasetName(Data):
    name: str
    version: int
    content_hash: str


class Config(Data):
    run: str
    dataset: DatasetName
    settings: Settings


def read_config(file: Path) -> Config:
    try:
        return Config.model_validate_json(file.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        raise RunError(f"{file.name}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
