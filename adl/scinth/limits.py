"""How large a ScinthDef may be, besides the limits that hold for every asset."""

MAX_ALIASED_NODES = 1_000_000  # what aliases may add to a file: enough for 30,000 VGens
MAX_VALUES = 1_000_000  # written in one definition: 30,000 VGens, and under 1 GB to read
MAX_PARAMETERS = 31  # the SuperCollider client refuses more
MAX_VERTICES = 65_536  # the server's vertex indices have 16 bits
MAX_TWEEN_ENTRIES = 2**22  # in one definition: nine hours at the usual 120 entries a second
