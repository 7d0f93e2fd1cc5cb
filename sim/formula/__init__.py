"""From typed formulas to equations of motion in native code. No text is ever run as code."""
