import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from adl.pictures import open_picture, read_rgba
from joey.errors import InputError
from tests.pictures.helper import COLUMNS, ROWS, first_screen, rgb, save_indexed

TWO_REDS = [0x000, 0xF00, 0xF00, 0x00F]


def test_equal_colours_keep_their_indices_in_an_odd_width_four_bit_png(tmp_path):
    path = save_indexed(tmp_path / "a.png", [[1, 2, 3], [3, 2, 1]], TWO_REDS, bits=4)
    screen = first_screen(path)
    assert screen.indices[99:101, 158:161].tolist() == [[1, 2, 3], [3, 2, 1]]
    assert screen.indices.sum() == 12
    assert screen.palettes[screen.scbs[99], :4].tolist() == TWO_REDS


@pytest.mark.parametrize("name", ["a.PNG", "a.gif", "a.Bmp", "a.pcx", "a.tga"])
def test_indexed_formats_keep_their_indices(tmp_path, name):
    indices = (ROWS + COLUMNS // 3) % 16
    words = [0, *np.random.default_rng(6).integers(0, 4096, 255)]
    path = save_indexed(tmp_path / name, indices, words, optimize=False)
    screen = next(open_picture(path).screens(dither=True))
    assert np.array_equal(screen.indices, indices)
    assert screen.palettes[0].tolist() == words[:16]


def test_a_doubled_picture_is_halved_with_its_indices(tmp_path):
    indices = (ROWS + COLUMNS) % 4
    path = save_indexed(tmp_path / "a.png", indices.repeat(2, 0).repeat(2, 1), TWO_REDS)
    assert np.array_equal(first_screen(path).indices, indices)
    assert open_picture(path).notes == ["scaled from 640x400 to 320x200"]


def test_a_coloured_entry_zero_still_shows(tmp_path):
    screen = first_screen(save_indexed(tmp_path / "a.png", [[0, 1]], [0x48C, 0xFFF]))
    assert screen.words()[99, 158:162].tolist() == [0, 0x48C, 0xFFF, 0]


def test_a_transparent_entry_zero_counts_as_black(tmp_path):
    path = save_indexed(tmp_path / "a.png", [[0, 2]], [0xF0F, 0xFFF, 0xFFF], transparency=0)
    screen = first_screen(path)
    assert screen.indices[99, 159:161].tolist() == [0, 2]
    assert screen.words()[99, 159:161].tolist() == [0, 0xFFF]


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp"])
def test_an_animation_has_its_frames_and_their_times_in_any_order(tmp_path, name):
    words = [0xF00, 0x0F0, 0x00F]
    first, *rest = (Image.fromarray(rgb(np.full((4, 4), word))) for word in words)
    first.save(tmp_path / name, append_images=rest, duration=[50, 200, 50], lossless=True)
    picture = open_picture(tmp_path / name)
    assert [screen.words()[100, 160] for screen in picture.screens()] == words
    assert [picture.seconds(frame) for frame in range(3)] == [0.05, 0.2, 0.05]
    for frame in (2, 1, 2, 0):
        assert np.array_equal(picture.truecolor(frame)[0, 0, :3], rgb(words[frame]))


def test_the_stand_in_of_an_animated_png_is_no_frame(tmp_path):
    stand_in, *frames = (Image.fromarray(rgb([[word]])) for word in (0xF00, 0x0F0, 0x00F))
    stand_in.save(tmp_path / "a.png", append_images=frames, default_image=True)
    screens = open_picture(tmp_path / "a.png").screens()
    assert [screen.words()[99, 159] for screen in screens] == [0x0F0, 0x00F]


def test_later_frames_of_a_gif_keep_their_indices(tmp_path):
    frames = [[[3, 2, 1, 0]], [[3, 2, 0, 1]], [[1, 3, 2, 2]]]
    first, *rest = images = [Image.fromarray(np.array(frame, np.uint8)) for frame in frames]
    for image in images:
        image.putpalette(rgb([0x000, 0xFFF, 0x0F0, 0x00F]).tobytes())
    first.save(tmp_path / "a.gif", append_images=rest, optimize=False)
    screens = open_picture(tmp_path / "a.gif").screens()
    assert [screen.indices[99:100, 158:162].tolist() for screen in screens] == frames


def test_a_photograph_is_turned_as_its_camera_says(tmp_path):
    picture = np.zeros((16, 32, 3), np.uint8)
    picture[:, :16] = 255
    exif = Image.Exif()
    exif[0x0112] = 6  # the left of the file is the top of the scene
    Image.fromarray(picture).save(tmp_path / "a.JPG", exif=exif)
    upright = read_rgba(tmp_path / "a.JPG")
    assert upright.shape == (32, 16, 4)
    assert upright[:16, :, :3].min() > 250
    assert upright[16:, :, :3].max() < 5


def test_the_rotation_that_a_converter_left_in_a_png_is_ignored(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (32, 16)).save(tmp_path / "a.png", exif=exif)
    assert read_rgba(tmp_path / "a.png").shape == (16, 32, 4)


def test_sixteen_bit_grey_is_scaled(tmp_path):
    Image.fromarray(np.array([[0, 0x8080, 0xFFFF]], np.uint16)).save(tmp_path / "a.png")
    assert read_rgba(tmp_path / "a.png")[0, :, 0].tolist() == [0, 0x80, 0xFF]


@pytest.mark.parametrize("size", [(8193, 1), (10_000, 10_000), (65_536, 65_536)])
def test_the_size_limit_is_checked_from_the_header(tmp_path, size):
    def chunk(data):
        return (len(data) - 4).to_bytes(4) + data + zlib.crc32(data).to_bytes(4)

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", *size, 8, 2, 0, 0, 0))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    with pytest.raises(InputError, match="limit is 8,192 on a side"):
        open_picture(tmp_path / "a.png")


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.bmp", "a.jpg", "a.pcx"])
@pytest.mark.parametrize("share", [0, 0.001, 0.5])
def test_a_cut_file_is_refused(tmp_path, name, share):
    path = tmp_path / name
    Image.fromarray(np.random.default_rng(7).integers(0, 256, (64, 64, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match=f"{name}: .*cut short"):
        open_picture(path)


def test_postscript_is_never_run(tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "a.eps")
    with pytest.raises(InputError, match="EPS"):
        open_picture(tmp_path / "a.eps")
