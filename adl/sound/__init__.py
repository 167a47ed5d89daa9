"""ADL's signals as samples. There is one channel, computed in float32."""

from adl.sound.signal import Signal
from adl.sound.sound import Sound, root_sounds, sounds

__all__ = ["Signal", "Sound", "root_sounds", "sounds"]
