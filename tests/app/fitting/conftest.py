import pytest

import pendularium
from tests import recordings


@pytest.fixture
def fitted(tmp_path):
    """Fits columns, given as values by heading."""

    def fit(columns, *model, **options):
        return pendularium.fit(recordings.write(tmp_path / "swing.csv", columns), *model, **options)

    return fit
