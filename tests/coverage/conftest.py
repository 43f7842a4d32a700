import pytest

from evenhand.coverage import differences
from evenhand.render.comparison import drawing


@pytest.fixture(autouse=True, scope="module")
def coarser(request):
    """Fewer permutations and smaller pictures, except where the command is tested as it ships."""
    with pytest.MonkeyPatch.context() as patch:
        if request.path.name != "test_command.py":
            patch.setattr(differences, "DRAWS", 499)
            patch.setattr(drawing, "_DOTS_AN_INCH", 50)
        yield
