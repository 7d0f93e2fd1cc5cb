"""Runs inside a new bundle, and uses each library that needs files of its own.

A missing file would otherwise show only when some user first opened the feature.
"""

import io
import subprocess

import babel
import budoux
import charset_normalizer
import imageio_ffmpeg
import resvg_py
import ziamath
from fontTools.ttLib import TTFont
from matplotlib.figure import Figure
from PIL import Image

from render.text import fonts
from sim.native.jit import this_machine

this_machine(optimise=False)
assert TTFont(fonts.bundled()).getBestCmap()
assert "<path" in ziamath.Latex(r"\dot\theta^2").svg()
assert budoux.load_default_japanese_parser().parse("今日は天気です。")[1:]
assert babel.Locale.parse("pl").plural_form(2) == "few"
assert charset_normalizer.from_bytes("durée écoulée".encode("cp1252")).best()
subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-version"], check=True, capture_output=True)

square = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>'
picture = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=square))))
picture.convert("RGB").save(io.BytesIO(), "JPEG")

figure = Figure()
figure.subplots().plot([0, 1])
for kind in ("pdf", "png", "svg"):
    figure.savefig(io.BytesIO(), format=kind)
