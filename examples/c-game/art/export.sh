#!/bin/sh
# Run this after changing the art. The sprites share the palette of bricks.png.
set -e
cd "$(dirname "$0")"
joey export bricks.png --tiles 16x8 --margin 1 --spacing 1 -o bricks.h
joey export ball.png --key FF00FF --palette bricks.png -o ball.h
joey export paddle.adl --palette bricks.png -o paddle.h
joey export wall.png --over title.adl --color-bits 3 -o title.h
