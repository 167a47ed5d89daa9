"""Dusk Patrol: collect the gems and keep clear of the mines.

    joey run examples/game/game.py

The arrow keys fly and Escape quits. Until you press a key, the plane flies itself.
"""

import random
from dataclasses import dataclass
from pathlib import Path

import joey
from adl import art

HERE = Path(__file__).parent
WIDTH, HEIGHT = joey.JL_SURFACE_WIDTH, joey.JL_SURFACE_HEIGHT
CEILING, FLOOR = 24, 160
FADE_FRAMES = 24
BLINK_FRAMES = 90

# All the art shares one palette. Its last two entries change from band to band down the screen.
# No two colours differ in their lowest bits alone, which the ST drops: `verify --strict` checks.
SKY = [0x113, 0x114, 0x225, 0x326, 0x428, 0x638, 0x838, 0xA47, 0xC56, 0xE65, 0xF85, 0xFA5]
SUN = [0xFFC, 0xFFC, 0xFFC, 0xFFC, 0xFFC, 0xFFB, 0xFF9, 0xFE7, 0xFD6, 0xFD4, 0xFB6, 0xFD6]
BAND_HEIGHT = 13

sky = art.load(HERE / "sky.png").sprite()
COLORS = sky.palette[:14]
mountains = art.load(HERE / "mountains.png").sprite(palette=COLORS)
forest = art.load(HERE / "forest.png").sprite(palette=COLORS)
plane = art.load(HERE / "plane.png").sprite(palette=COLORS).tiles(28, 16)
letters = art.load(HERE / "font.png").sprite(palette=COLORS).tiles(8, 8)
font = dict(zip("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", letters, strict=True))
gem = art.load(HERE / "things.adl", "Gem").sprites(size=(22, 22), palette=COLORS)
mine = art.load(HERE / "things.adl", "Mine").sprites(size=(22, 22), palette=COLORS)


@dataclass
class Thing:
    x: int
    y: int
    is_mine: bool


class Flight:
    """One game, from the first life to the last."""

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.x, self.y = 56, 84
        self.things = [Thing(140, 70, False), Thing(200, 120, True), Thing(270, 50, False)]
        self.frame = self.score = self.blinking = 0
        self.lives = 3

    def autopilot(self) -> set[str]:
        ahead = [thing for thing in self.things if thing.x > self.x - 16]
        for thing in ahead:
            if thing.is_mine and thing.x < self.x + 56 and abs(thing.y - self.y) < 22:
                return {"up" if thing.y > self.y else "down"}
        goal = next((thing.y for thing in ahead if not thing.is_mine), self.y)
        return {"up" if goal < self.y else "down"} if abs(goal - self.y) > 2 else set()

    def step(self, keys: set[str]) -> None:
        self.frame += 1
        self.blinking = max(0, self.blinking - 1)
        self.x = min(max(self.x + 2 * (("right" in keys) - ("left" in keys)), 16), WIDTH - 16)
        self.y = min(max(self.y + 2 * (("down" in keys) - ("up" in keys)), CEILING), FLOOR)
        if self.frame % max(12, 32 - self.score // 40) == 0:
            height = self.chance.randrange(CEILING, FLOOR)
            self.things.append(Thing(WIDTH + 16, height, self.chance.random() < 0.35))
        for thing in self.things:
            thing.x -= 2
        self.things = [thing for thing in self.things if thing.x > -16 and not self.hits(thing)]

    def hits(self, thing: Thing) -> bool:
        if abs(thing.x - self.x) > 18 or abs(thing.y - self.y) > 12 or self.lives == 0:
            return False
        if not thing.is_mine:
            self.score += 10
        elif self.blinking:
            return False
        else:
            self.lives -= 1
            self.blinking = BLINK_FRAMES
        return True

    def draw(self, stage: joey.jlSurfaceT) -> None:
        sky.draw(stage, 0, 0)
        for layer, top, distance in (mountains, 112, self.frame // 3), (forest, 152, self.frame):
            layer.draw(stage, -(distance % WIDTH), top)
            layer.draw(stage, WIDTH - distance % WIDTH, top)
        for thing in self.things:
            turn = mine if thing.is_mine else gem
            draw_centered(stage, turn[(self.frame // 3 + thing.y) % len(turn)], thing.x, thing.y)
        if self.lives and self.blinking // 4 % 2 == 0:
            draw_centered(stage, plane[self.frame // 2 % 2], self.x, self.y)
        write(stage, f"SCORE {self.score:05}", 6, 4)
        write(stage, f"LIVES {self.lives}", WIDTH - 62, 4)


def draw_centered(stage: joey.jlSurfaceT, sprite: art.Sprite, x: int, y: int) -> None:
    sprite.draw(stage, x - sprite.width // 2, y - sprite.height // 2)


def write(stage: joey.jlSurfaceT, text: str, x: int, y: int) -> None:
    for column, letter in enumerate(text):
        if letter != " ":
            font[letter].draw(stage, x + 8 * column, y)


def set_brightness(stage: joey.jlSurfaceT, brightness: float) -> None:
    for band, sky_and_sun in enumerate(zip(SKY, SUN, strict=True)):
        joey.jlPaletteSet(stage, band, art.faded([*COLORS, *sky_and_sun], brightness))


def main() -> None:
    joey.jlInit()
    stage = joey.jlStageGet()
    for band in range(len(SKY)):
        joey.jlScbSetRange(stage, band * BAND_HEIGHT, HEIGHT - 1, band)
    flight, piloted, light = Flight(seed=1987), False, FADE_FRAMES // 4
    while "escape" not in (keys := joey.keys()):
        piloted = piloted or bool(keys)
        flight.step(keys if piloted else flight.autopilot())
        if light != (goal := FADE_FRAMES if flight.lives else 0):
            light += 1 if light < goal else -1
            set_brightness(stage, light / FADE_FRAMES)
        flight.draw(stage)
        if flight.lives == 0:
            write(stage, "GAME OVER", 124, 80)
        elif not piloted:
            write(stage, "DUSK PATROL", 116, 4)
            write(stage, "ARROW KEYS TO FLY", 92, 188)
        joey.jlWaitVBL()
        joey.jlStagePresent()
        if light == 0:
            flight = Flight(seed=flight.frame)
    joey.jlShutdown()


if __name__ == "__main__":
    main()
