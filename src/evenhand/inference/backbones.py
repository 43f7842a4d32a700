"""The public networks that our weights are added to, pinned by revision and checksum."""

from dataclasses import dataclass

WEIGHTS_FILE = "model.safetensors"
TOKENIZER_FILE = "tokenizer.json"


@dataclass(frozen=True)
class PinnedFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Backbone:
    repository: str
    revision: str
    files: tuple[PinnedFile, ...]

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


ROBERTA = Backbone(
    "FacebookAI/roberta-base",
    "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    (
        PinnedFile(
            WEIGHTS_FILE,
            498_818_054,
            "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
        ),
        PinnedFile(
            TOKENIZER_FILE,
            1_355_863,
            "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        ),
    ),
)

XLM_ROBERTA = Backbone(
    "FacebookAI/xlm-roberta-base",
    "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    (
        PinnedFile(
            WEIGHTS_FILE,
            1_115_567_652,
            "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
        ),
        PinnedFile(
            TOKENIZER_FILE,
            9_096_718,
            "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
        ),
    ),
)

MINILM = Backbone(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    (
        PinnedFile(
            WEIGHTS_FILE,
            90_868_376,
            "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        ),
        PinnedFile(
            TOKENIZER_FILE,
            466_247,
            "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        ),
    ),
)

FLAN_T5 = Backbone(
    "google/flan-t5-small",
    "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    (
        PinnedFile(
            WEIGHTS_FILE,
            307_867_048,
            "495fa51e204676f1a857a9fc13c4c89f3f5ba9f480b898cebca02add25e6d749",
        ),
        PinnedFile(
            TOKENIZER_FILE,
            2_424_064,
            "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a",
        ),
    ),
)
