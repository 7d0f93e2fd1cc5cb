import pytest
from PIL import Image

from render import text


@pytest.fixture
def museum(tmp_path):
    """Writes files into an exhibit's folder: text, bytes, or a picture of one colour."""
    folder = tmp_path / "Musée"

    def write(files):
        for name, content in files.items():
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, tuple):
                Image.new("RGB", (60, 40), content).save(path)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    yield write
    text.use_fonts(())
