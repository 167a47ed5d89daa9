import tracemalloc
from itertools import product

import numpy as np
import pytest

from adl.imaging.sampling import Address, Filter, Sampler
from tests.raster.plain_sampler import plain_sample

IMAGE = np.random.default_rng(1).integers(0, 256, (3, 5, 4), np.uint8)
SAMPLERS = [
    Sampler(*modes, border=(9, 80, 200, 255)) for modes in product(Filter, Address, Address)
]


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_matches_the_rules_inside_and_outside_the_image(sampler):
    u, v = np.random.default_rng(2).integers(-200, 200, (2, 60)) / 64
    wanted = [plain_sample(sampler, IMAGE, *point) for point in zip(u, v, strict=True)]
    np.testing.assert_allclose(sampler.sample(IMAGE, u, v).T, wanted, atol=1e-6)


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.filterwarnings("error")
def test_wild_coordinates_give_a_real_color(sampler):
    wild = np.array([np.nan, np.inf, -np.inf, 1e300, -3e38, 2.0**31])
    color = sampler.sample(IMAGE, wild[:, None], wild)
    assert color.shape == (4, 6, 6)
    assert ((color >= 0) & (color <= 1)).all()
    assert (color[:, 0, 0] == sampler.sample(IMAGE, 0, 0)).all()


def test_texel_centers_give_the_image_back():
    color = Sampler().sample(IMAGE, (np.arange(5) + 0.5) / 5, (np.arange(3)[:, None] + 0.5) / 3)
    assert color.dtype == np.float32
    assert (np.rint(color * 255).transpose(1, 2, 0) == IMAGE).all()


def test_a_large_texture_is_not_copied():
    image = np.zeros((4096, 4096, 4), np.uint8)
    tracemalloc.start()
    Sampler().sample(image, [0.1, 0.9], [0.2, 0.8])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20
