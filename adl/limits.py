"""How large an input may be. Past a limit the refusal is quick, and names it."""

MAX_ASSET_BYTES = 16 * 2**20  # a file is parsed whole, in memory
MAX_NESTING = 64  # real assets nest four deep
MAX_PICTURE_SIDE = 8192  # 256 MiB as RGBA
MAX_TRIANGLES = 2_000_000  # thirty for each pixel of the screen
MAX_AUDIO_SECONDS = 3600  # a WAV file ends at 4 GiB
