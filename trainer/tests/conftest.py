import os

import pytest

os.environ["HF_HUB_OFFLINE"] = "1"


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    from tiny import write_model

    return write_model(tmp_path_factory.mktemp("model"))
