"""Hopscope: watch uncertain networks, and test on people whether they can read them."""

from pathlib import Path

__version__ = "0.1.0"

# In a checkout the subpackages stand beside this folder, not in it.
_checkout = Path(__file__).resolve().parent.parent
if (_checkout / "engine" / "home.py").exists():
    __path__.append(str(_checkout))
